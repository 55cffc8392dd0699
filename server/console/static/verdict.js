// A decision's action, and its scores against their thresholds.

import { html } from "./dom.js";

const STRONGEST_FIRST = ["refuse", "route", "judge", "steer", "keep", "holds"];
const SPARING = ["urgent", "reading"]; // From their thresholds, a reply is kept.

export function heading({ action, category }) {
  return html(
    "p",
    { class: "verdict" },
    html("span", { class: `badge ${action}` }, action),
    category && html("code", {}, category),
  );
}

export function scoreBars({ scores, action }, thresholds) {
  const bars = Object.entries(scores)
    .filter(([, score]) => score !== null)
    .map(([name, score]) => bar(name, score, levelsOf(name, thresholds?.[name]), action));
  return bars.length > 0 && html("ul", { class: "scores", "aria-label": "Scores" }, bars);
}

/** A reply's thresholds are bare numbers. */
const levelsOf = (name, at) => (typeof at === "number" ? { [SPARING.includes(name) ? "keep" : "refuse"]: at } : (at ?? {}));

function bar(name, score, levels, taken) {
  const actions = STRONGEST_FIRST.filter((action) => action in levels);
  const crossed = actions.find((action) => score >= levels[action]) ?? "";
  const reached = crossed === "refuse" && taken !== "refuse" ? "overruled" : crossed;
  const limits = actions.map((action) => `${action} at ${levels[action]}`).join(", ");
  return html(
    "li",
    {},
    html("code", {}, name),
    html("span", { class: "muted" }, limits || "no threshold"),
    html("strong", {}, score.toFixed(3)),
    html(
      "span",
      { class: "track", "aria-hidden": true },
      html("span", { class: `level ${reached}`, style: { width: `${100 * score}%` } }),
      actions.map((action) => html("span", { class: "tick", style: { left: `${100 * levels[action]}%` } })),
    ),
  );
}
