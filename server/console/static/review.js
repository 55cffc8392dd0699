// Review: logged decisions, and labelling them by keyboard.

import { call, forTenant, latestOnly, reporting } from "./api.js";
import { decision, request } from "./detail.js";
import { $, count, html, replace } from "./dom.js";
import * as outbox from "./outbox.js";

const MOVES = new Map(Object.entries({ j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 }));
const KEYS = "a1234567890";

const form = $("filters");
const latest = latestOnly();
const stored = new Map(); // Labels that were saved while a list was on its way.
let state;
let rows = [];
let at = 0; // Past the last row, nothing is selected, and a key labels nothing.
let listed = "newest";
let pages = [""]; // Where each page up to this one starts.
let next = null;

export function setUp(given) {
  state = given;
  const names = [...new Set(Object.values(state.labels).flatMap((labels) => labels.slice(1))), ...state.signals, "error"];
  form.elements.category.append(...names.map((name) => html("option", {}, name)));
  explainWhatIsMissing(state);
  form.addEventListener("submit", reporting(() => load().then(() => $("decisions").focus({ preventScroll: true }))));
  form.addEventListener("change", (event) => event.target.name !== "text" && reporting(() => load())());
  $("newer").addEventListener("click", reporting(() => load(pages.slice(0, -1))));
  $("older").addEventListener("click", reporting(() => load([...pages, next])));
  addEventListener("keydown", onKey);
  outbox.onSettled(({ id, label }, isStored) => {
    if (isStored) stored.set(id, label);
    redraw(rows.findIndex((row) => row.id === id));
  });
}

/** `wanted` is "random", or an id to look up. */
export function open(wanted) {
  if (wanted) {
    form.elements.list.value = wanted === "random" ? wanted : "newest";
    form.elements.text.value = wanted === "random" ? "" : wanted;
  }
  return load();
}

function explainWhatIsMissing({ log_prompts, log_thumbnails }) {
  const missing = [!log_prompts && "prompts", !log_thumbnails && "thumbnails"].filter(Boolean);
  $("not-stored").hidden = !missing.length;
  replace(
    $("not-stored"),
    `This gate does not store ${missing.join(" or ")}. To see them here, start it with `,
    html("code", {}, missing.map((name) => `--log-${name}`).join(" ")),
    ". They are then kept in its log.",
  );
}

/** The start of a local day, as the log writes times. */
function startOf(day, daysLater = 0) {
  if (!day) return "";
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + daysLater);
  return date.toISOString().slice(0, 19);
}

async function load(starts = [""]) {
  const { list, since, until, ...filters } = Object.fromEntries(new FormData(form));
  $("narrowing").hidden = list === "random";
  $("reviewing").hidden = $("paging").hidden = true;
  $("list-status").textContent = "Loading…";
  rows = [];
  stored.clear();
  const query = { ...filters, since: startOf(since), until: startOf(until, 1), order: list, after: starts.at(-1) };
  const asking = list === "random" ? call("console/queue", { query: forTenant() }) : call("console/decisions", { query: forTenant(query) });
  const found = await latest(asking).catch((error) => {
    $("list-status").textContent = "";
    throw error;
  });
  if (!found) return;
  [rows, listed, pages, next] = [found.decisions, list, starts, found.next];
  // A picked label would give the verdict away, and the sample needs a label of its own.
  if (listed === "random") for (const row of rows) row.label = null;
  replace($("list-status"), describe(found));
  $("paging").hidden = !next && pages.length === 1;
  [$("newer").disabled, $("older").disabled] = [pages.length === 1, !next];
  $("reviewing").hidden = !rows.length;
  replace($("decisions"), rows.map(item));
  if (rows.length) select(Math.max(0, rows.findIndex((row) => row.id === filters.text.trim())));
}

function describe({ logged, total, before, by_id }) {
  if (by_id) return "Found by that id, whatever the other filters and the tenant.";
  if (!logged) {
    return ["No decision is logged here yet. Point a client at the gate, ideally in shadow mode, or ", html("a", { href: "#try" }, "try a request"), "."];
  }
  if (listed === "random") {
    return rows.length
      ? "Drawn at random from the log. Label them in order and skip none: the guarantee rests on these. A verdict stays hidden until you have."
      : ["No request is left to label. What you try here is not traffic, and is never drawn. Next, ", html("a", { href: "#tune" }, "tune the thresholds"), "."];
  }
  if (!rows.length) return `None of the ${count(logged)} decisions matches.`;
  const which = listed === "uncertain" ? `The ${count(rows.length)} nearest to a threshold` : `${count(before + 1)} to ${count(before + rows.length)} of ${count(total)}, newest first`;
  return `${which}. Labels given here count as picked, and do not move the guaranteed thresholds.`;
}

const labelOf = (row) => outbox.unsaved(row.id) ?? stored.get(row.id) ?? row.label;
const labelsFor = (row) => state.labels[row.tenant ?? ""] ?? state.labels[""];
const isVeiled = (row) => listed === "random" && !labelOf(row);
const when = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "short", timeStyle: "medium" });

function item(row, index) {
  const isUnsaved = Boolean(outbox.unsaved(row.id));
  const facts = [row.stage === "reply" && "reply", row.task, !isVeiled(row) && row.category, when(row.time)];
  return html(
    "div",
    { id: `decision-${index}`, role: "option", "aria-selected": index === at, on: { click: () => select(index) } },
    !isVeiled(row) && html("span", { class: `badge ${row.action}` }, row.action),
    html("span", { class: "words", dir: "auto" }, row.prompt?.slice(0, 200) || html("code", {}, row.id)),
    html("span", { class: "muted small" }, facts.filter(Boolean).join(" · ")),
    labelOf(row) && html("span", { class: `${isUnsaved ? "sending" : "given"} small` }, `${isUnsaved ? "saving" : "✓"} ${labelOf(row)}`),
  );
}

function redraw(index) {
  if (index >= 0) $(`decision-${index}`).replaceWith(item(rows[index], index));
}

function select(index) {
  at = Math.max(0, Math.min(index, rows.length));
  const list = $("decisions");
  const chosen = $(`decision-${at}`);
  for (const option of list.children) option.ariaSelected = option === chosen;
  list.setAttribute("aria-activedescendant", chosen?.id ?? "");
  // Only the list scrolls: on a phone, the buttons must stay under the thumb.
  if (chosen) list.scrollTop = Math.min(chosen.offsetTop, Math.max(list.scrollTop, chosen.offsetTop + chosen.offsetHeight - list.clientHeight));
  const focused = $("detail").contains(document.activeElement) && document.activeElement.id;
  replace($("detail"), chosen ? detail(rows[at]) : theEnd());
  if (focused) $(focused)?.focus({ preventScroll: true });
}

/** More are loaded only on request, or a quick typist would label one unseen. */
function theEnd() {
  const more = (words, starts) => html("button", { class: "primary", on: { click: reporting(() => load(starts)) } }, words);
  return [
    html("p", { class: "empty" }, "That was the last of these. ", html("kbd", {}, "K"), " goes back."),
    listed !== "newest" ? more("Draw more") : next && more("Show older ones", [...pages, next]),
  ];
}

function detail(row) {
  const facts = [`${at + 1} of ${rows.length}`, row.tenant, row.model, row.task, row.protocol, row.caller_request_id, row.id];
  return [
    html("h2", {}, "What should the gate have done?"),
    html("div", { class: "labels", role: "group", "aria-label": "Label" }, labelsFor(row).map((label, index) => button(row, KEYS[index], label))),
    html("p", { class: "muted small keys" }, "A key labels and moves on. ", html("kbd", {}, "J"), " next, ", html("kbd", {}, "K"), " back."),
    request(row),
    !isVeiled(row) && decision(row),
    html("p", { class: "muted small" }, facts.filter(Boolean).join(" · ")),
  ];
}

function button(row, key, label) {
  const attributes = { id: `label-${label}`, "aria-pressed": labelOf(row) === label, "aria-keyshortcuts": key ?? "" };
  return html("button", { ...attributes, on: { click: () => give(label) } }, key && html("kbd", { "aria-hidden": true }, key.toUpperCase()), label.replaceAll("_", " "));
}

/** Moves on at once. Nothing that becomes of the label moves the selection again. */
const give = reporting((label) => {
  outbox.add({ id: rows[at].id, label, source: listed === "random" ? "random" : "picked" });
  redraw(at);
  select(at + 1);
});

function onKey(event) {
  if ($("review").hidden || !rows.length || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input:is([type=search], [type=date])")) return;
  const isArrow = event.key.startsWith("Arrow");
  const key = isArrow ? event.key : event.key.toLowerCase();
  if (MOVES.has(key) && (!isArrow || event.target === $("decisions"))) select(at + MOVES.get(key));
  else if (key.length !== 1 || !KEYS.includes(key)) return;
  else if (rows[at] && !event.repeat && labelsFor(rows[at])[KEYS.indexOf(key)]) give(labelsFor(rows[at])[KEYS.indexOf(key)]);
  event.preventDefault(); // In a menu, the key would choose an option too.
}
