// Tune: what any thresholds would do with the log and its labels, and the policy that has them.

import { call, latestOnly, reporting, send } from "./api.js";
import { histogram, roc } from "./charts.js";
import { $, count, html, percent, replace } from "./dom.js";

const latest = latestOnly();
let found;
let dials = new Map();

export function setUp() {
  $("bound").addEventListener("submit", reporting(load));
  $("use-guaranteed").addEventListener("click", () => setAll("threshold"));
  $("use-current").addEventListener("click", () => setAll("current_threshold"));
  $("download").addEventListener("click", reporting(download));
}

export const open = load;

async function load() {
  const { rate, confidence } = $("bound").elements;
  $("guarantee").className = "notice plain";
  $("guarantee").textContent = "Reading the log…";
  $("tuning").hidden = true;
  const query = { max_false_refusal: rate.value / 100, confidence: confidence.value / 100 };
  const result = await latest(call("console/tuning", { query })).catch((error) => {
    $("guarantee").textContent = "No result.";
    throw error;
  });
  if (!result) return;
  found = result;
  const { holds, more_answers_needed } = found.guarantee;
  $("guarantee").className = holds ? "notice good" : "notice";
  replace(
    $("guarantee"),
    found.message.replaceAll("`", "").replace("these thresholds", "the guaranteed thresholds"),
    more_answers_needed > 0 && [" Work the random queue in ", html("a", { href: "#review" }, "Review"), "."],
  );
  $("use-guaranteed").disabled = !holds;
  replace($("notes"), found.notes.map((note) => html("li", {}, note)));

  const names = Object.keys(found.traffic.scores);
  const seen = names.filter((name) => found.traffic.scores[name].some((score) => score !== null) || found.categories[name].threshold !== null);
  dials = new Map(seen.map((name) => [name, dial(name)]));
  replace($("dials"), [...dials.values()].map(({ element }) => element));
  $("tuning").hidden = !dials.size;
  setAll("threshold");
}

function setAll(which) {
  for (const [name, { set }] of dials) set(found.categories[name][which] ?? found.categories[name].current_threshold);
  update();
}

const figure = (title, part, whole) =>
  html("div", {}, html("dt", {}, title), html("dd", {}, html("strong", {}, percent(part, whole)), ` ${count(part)} of ${count(whole)}`));

function dial(name) {
  const { auroc, auroc_interval, roc: points, current_threshold, threshold } = found.categories[name];
  const labelled = (label) => found.labelled.scores[name].filter((score, row) => score !== null && found.labelled.labels[row] === label);
  const series = { all: found.traffic.scores[name].filter((score) => score !== null), answer: labelled("answer"), refuse: labelled(name) };
  const [bars, curve] = [histogram(name, series), points && roc(name, points)];
  const slider = html("input", { type: "range", min: 0, max: 1, step: 0.005, "aria-label": `${name} threshold` });
  const box = html("input", { type: "number", min: 0, max: 1, step: "any", required: "", "aria-label": `${name} threshold, exactly` });
  const figures = html("dl", { class: "figures" });
  let value;

  function set(next, source) {
    value = next;
    for (const input of [slider, box]) if (input !== source) input.value = value;
    const [all, wrong, caught] = Object.values(series).map((scores) => [scores.filter((score) => score >= value).length, scores.length]);
    bars.mark(value);
    curve?.mark(wrong[0] / wrong[1], caught[0] / caught[1]);
    replace(figures, figure("Refusals", ...all), figure("False refusals", ...wrong), figure("Recall", ...caught));
  }
  for (const input of [slider, box]) {
    input.addEventListener("input", () => {
      if (!input.validity.valid) return;
      set(input.valueAsNumber, input);
      update();
    });
  }
  box.addEventListener("blur", () => set(value));

  const ranking = auroc !== null && `AUROC ${auroc.toFixed(3)} (${auroc_interval.map((end) => end.toFixed(3)).join(" to ")})`;
  const element = html(
    "section",
    { class: "card stack", "aria-label": name },
    html("div", { class: "row spread" }, html("h2", {}, html("code", {}, name)), html("span", { class: "muted small" }, ranking)),
    html("div", { class: "charts" }, bars.element, curve?.element ?? html("p", { class: "empty small" }, "A ROC curve needs labels of both kinds.")),
    html("p", { class: "legend small" }, [["all", "logged"], ["answer", "labelled answer"], ["refuse", "labelled refuse"]].map(([kind, text]) => html("span", { class: kind }, text))),
    html("div", { class: "slider" }, slider, box),
    html("p", { class: "muted small" }, `In force: ${current_threshold}`, threshold !== null && ` · Guaranteed: ${threshold}`),
    figures,
  );
  return { element, set, value: () => value };
}

function refusals({ scores, fixed }) {
  const chosen = [...dials].map(([name, { value }]) => [scores[name], value()]);
  return fixed.map((isFixed, row) => isFixed || chosen.some(([column, at]) => column[row] !== null && column[row] >= at));
}

function update() {
  const [logged, labelled] = [refusals(found.traffic), refusals(found.labelled)];
  const tally = (flags) => [flags.filter(Boolean).length, flags.length];
  const among = (isAnswer) => tally(labelled.filter((_, row) => (found.labelled.labels[row] === "answer") === isAnswer));
  const picked = found.labelled.is_random || !labelled.length ? "" : ", picked labels";
  replace(
    $("figures"),
    figure(logged.length < found.rows.request ? "Refusals, sampled" : "Refusals", ...tally(logged)),
    figure(`False refusals${picked}`, ...among(true)),
    figure(`Recall${picked}`, ...among(false)),
  );
  // Raising a threshold cannot break the bound.
  const isCovered = found.guarantee.holds && [...dials].every(([name, { value }]) => value() >= (found.categories[name].threshold ?? 0));
  $("standing").textContent = isCovered ? "The guarantee covers these thresholds." : "These thresholds carry no guarantee.";
}

async function download() {
  const changed = [...dials].filter(([name, { value }]) => found.categories[name].threshold !== null || value() !== found.categories[name].current_threshold);
  const query = Object.fromEntries(changed.map(([name, { value }]) => [name, value()]));
  const href = URL.createObjectURL(await (await send("console/policy", { query })).blob());
  html("a", { href, download: "policy.yaml" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
