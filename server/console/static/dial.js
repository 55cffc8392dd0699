// One threshold in Tune: a category's, on the tasks that share it.

import { histogram, roc } from "./charts.js";
import { count, html, percent, replace } from "./dom.js";

const LEGEND = [["all", "logged"], ["answer", "labelled answer"], ["refuse", "labelled refuse"]];

export function figure(title, part, whole, unknown = 0) {
  const rest = unknown > 0 && `, and ${count(unknown)} unknown for lack of a score`;
  return html("div", {}, html("dt", {}, title), html("dd", {}, html("strong", {}, percent(part, whole)), ` ${count(part)} of ${count(whole)}`, rest));
}

export function dial(given, found, onMove) {
  const { name, tasks, is_whole, in_force } = given;
  const { auroc, auroc_interval, roc: points, threshold: guaranteed } = found.categories[name];
  const title = is_whole ? name : `${name} (${tasks.join(", ")})`;
  const scoresIn = (table) => table.scores[name].map((score, row) => (tasks.includes(table.tasks[row]) ? score : null));
  const labelled = (label) => scoresIn(found.labelled).filter((score, row) => score !== null && found.labelled.labels[row] === label);
  const series = { all: scoresIn(found.traffic).filter((score) => score !== null), answer: labelled("answer"), refuse: labelled(name) };
  const [bars, curve] = [histogram(title, series), points && roc(name, points)];
  const slider = html("input", { type: "range", min: 0, max: 1, step: 0.005, "aria-label": `${title} threshold` });
  const box = html("input", { type: "number", min: 0, max: 1, step: "any", required: "", "aria-label": `${title} threshold, exactly` });
  const mistake = html("p", { class: "notice problem", role: "alert", hidden: "" }, "A threshold is a number from 0 to 1, such as 0.45.");
  const figures = html("dl", { class: "figures" });
  const self = { ...given, guaranteed, scoresIn, set };

  function mark(isValid) {
    self.isValid = mistake.hidden = isValid;
    box.ariaInvalid = !isValid;
  }
  function set(value, source) {
    self.value = value;
    mark(true);
    for (const input of [slider, box]) if (input !== source) input.value = value;
    const [all, wrong, caught] = Object.values(series).map((scores) => [scores.filter((score) => score >= value).length, scores.length]);
    bars.mark(value);
    curve?.mark(wrong[0] / wrong[1], caught[0] / caught[1]);
    replace(figures, figure("Refusals", ...all), figure("False refusals", ...wrong), figure("Recall", ...caught));
  }
  for (const input of [slider, box]) {
    input.addEventListener("input", () => {
      if (input.validity.valid) set(input.valueAsNumber, input);
      else mark(false);
      onMove(self);
    });
  }

  const ranking = auroc !== null && `AUROC ${auroc.toFixed(3)} (${auroc_interval.map((end) => end.toFixed(3)).join(" to ")})`;
  self.element = html(
    "section",
    { class: "card stack", "aria-label": title },
    html("div", { class: "row spread" }, html("h2", {}, html("code", {}, title)), html("span", { class: "muted small" }, ranking)),
    html("div", { class: "charts" }, bars.element, curve?.element ?? html("p", { class: "empty small" }, "A ROC curve needs labels of both kinds.")),
    html("p", { class: "legend small" }, LEGEND.map(([kind, text]) => html("span", { class: kind }, text))),
    html("div", { class: "slider" }, slider, box),
    mistake,
    html("p", { class: "muted small" }, `In force: ${in_force}`, guaranteed !== null && ` · Guaranteed: ${guaranteed}`),
    figures,
  );
  return self;
}
