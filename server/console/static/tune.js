// Tune: what any thresholds would do with the log and its labels, and the policy that has them.

import { call, forTenant, latestOnly, reporting, send } from "./api.js";
import { dial, figure } from "./dial.js";
import { $, html, replace } from "./dom.js";

const latest = latestOnly();
const chosen = new Map(); // What the operator has set, which outlasts a reload of the figures.
let found;
let dials = [];

export function setUp() {
  $("bound").addEventListener("submit", reporting(load));
  $("use-guaranteed").addEventListener("click", () => setAll((each) => each.guaranteed ?? each.in_force));
  $("use-current").addEventListener("click", () => setAll((each) => each.in_force));
  $("download").addEventListener("click", reporting(download));
}

export const open = load;

const keyOf = ({ name, tasks }) => JSON.stringify([forTenant(), name, tasks]);

async function load() {
  const { rate, confidence } = $("bound").elements;
  $("guarantee").className = "notice plain";
  $("guarantee").textContent = "Reading the log…";
  $("tuning").hidden = true;
  const query = forTenant({ max_false_refusal: rate.value / 100, confidence: confidence.value / 100 });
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
    !found.rows.request && " Point a client at the gate, ideally in shadow mode, and come back when it has seen your traffic.",
    more_answers_needed > 0 && [" Work the random queue in ", html("a", { href: "#review/random" }, "Review"), "."],
  );
  $("use-guaranteed").disabled = !holds;
  replace($("notes"), found.notes.map((note) => html("li", {}, note)));

  dials = found.dials.map((each) => dial(each, found, onMove));
  replace($("dials"), dials.map(({ element }) => element));
  $("tuning").hidden = !dials.length;
  for (const each of dials) each.set(chosen.get(keyOf(each)) ?? each.guaranteed ?? each.in_force);
  update();
}

function onMove(moved) {
  chosen.set(keyOf(moved), moved.value);
  update();
}

function setAll(valueFor) {
  for (const each of dials) {
    each.set(valueFor(each));
    chosen.set(keyOf(each), each.value);
  }
  update();
}

/** For each row true if it is refused, false if not, and null if that takes a score that it lacks. */
function refusals(table) {
  const columns = dials.map((each) => [each.scoresIn(table), each.value]);
  const isRefused = (row) => table.fixed[row] || columns.some(([scores, at]) => scores[row] !== null && scores[row] >= at);
  return table.unscored.map((isUnscored, row) => isRefused(row) || (isUnscored ? null : false));
}

// Raising a threshold cannot break the bound.
const isCovered = () => found.guarantee.holds && dials.every((each) => each.value >= (each.guaranteed ?? 0));

function update() {
  const [logged, labelled] = [refusals(found.traffic), refusals(found.labelled)];
  const tally = (flags) => [flags.filter(Boolean).length, flags.length, flags.filter((flag) => flag === null).length];
  const among = (isAnswer) => tally(labelled.filter((_, row) => (found.labelled.labels[row] === "answer") === isAnswer));
  const picked = found.labelled.is_random || !labelled.length ? "" : ", picked labels";
  replace(
    $("figures"),
    figure(logged.length < found.rows.request ? "Refusals, sampled" : "Refusals", ...tally(logged)),
    figure(`False refusals${picked}`, ...among(true)),
    figure(`Recall${picked}`, ...among(false)),
  );
  $("standing").textContent = isCovered() ? "The guarantee covers these thresholds." : "These thresholds carry no guarantee.";
  $("download").disabled = dials.some((each) => !each.isValid);
}

async function download() {
  const changed = dials.filter((each) => each.value !== each.in_force);
  const thresholds = changed.flatMap(({ name, tasks, is_whole, value }) => (is_whole ? [[name, value]] : tasks.map((task) => [`${name}.${task}`, value])));
  const body = forTenant({ thresholds: Object.fromEntries(thresholds), is_calibrated: isCovered(), fingerprint: found.policy });
  const href = URL.createObjectURL(await (await send("console/policy", { body })).blob());
  html("a", { href, download: `${forTenant().tenant ?? "policy"}.yaml` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
