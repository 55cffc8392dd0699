// Review: logged decisions, and labelling them by keyboard.

import { call, latestOnly, reporting } from "./api.js";
import { $, count, html, replace } from "./dom.js";
import { heading, scoreBars } from "./verdict.js";

const MOVES = new Map(Object.entries({ j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 }));

const form = $("filters");
const latest = latestOnly();
let keys; // The label that each key gives.
let rows = [];
let at = 0;
let listed = "newest";
let saving = Promise.resolve();

export function setUp(state) {
  const [answer, ...categories] = state.labels;
  keys = new Map([["a", answer], ...categories.map((name, index) => [`${index + 1}`, name])]);
  form.elements.category.append(...[...categories, ...state.signals, "error"].map((name) => html("option", {}, name)));
  explainWhatIsMissing(state);
  form.addEventListener("submit", reporting(load));
  form.addEventListener("change", (event) => event.target.name !== "text" && reporting(load)());
  addEventListener("keydown", onKey);
}

export const open = load;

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

async function load() {
  const { list, ...filters } = Object.fromEntries(new FormData(form));
  $("narrowing").hidden = list === "random";
  $("reviewing").hidden = true;
  $("list-status").textContent = "Loading…";
  rows = [];
  await saving;
  const asking = list === "random" ? call("console/queue") : call("console/decisions", { query: { ...filters, order: list } });
  const found = await latest(asking).catch((error) => {
    $("list-status").textContent = "";
    throw error;
  });
  if (!found) return;
  [rows, listed] = [found.decisions, list];
  $("list-status").textContent = describe(found.searched);
  $("reviewing").hidden = !rows.length;
  replace($("decisions"), rows.map(item));
  if (rows.length) select(0);
}

function describe(searched) {
  if (listed === "random") {
    return rows.length
      ? "Drawn at random from the log. Label them in order and skip none: the guarantee rests on these. A verdict stays hidden until you have."
      : "No request is left to label. What you try here is not traffic, and is never drawn.";
  }
  if (!searched) return "The log is empty. Send the gate a request, or try one here.";
  if (!rows.length) return `None of the latest ${count(searched)} decisions matches.`;
  const which = listed === "uncertain" ? "nearest to a threshold" : "newest";
  return `The ${count(rows.length)} ${which}. Labels given here count as picked, and do not move the guaranteed thresholds.`;
}

const isVeiled = (row) => listed === "random" && !row.label;

function item(row, index) {
  return html(
    "div",
    { id: `decision-${index}`, role: "option", "aria-selected": false, on: { click: () => select(index) } },
    !isVeiled(row) && html("span", { class: `badge ${row.action}` }, row.action),
    html("span", { class: "words", dir: "auto" }, row.prompt?.slice(0, 200) || html("code", {}, row.id)),
    html("span", { class: "muted small" }, [row.task, !isVeiled(row) && row.category, when(row.time)].filter(Boolean).join(" · ")),
    row.label && html("span", { class: "given small" }, `✓ ${row.label}`),
  );
}

const when = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "short", timeStyle: "medium" });

function select(index) {
  at = Math.max(0, Math.min(index, rows.length - 1));
  const list = $("decisions");
  const chosen = $(`decision-${at}`);
  for (const option of list.children) option.ariaSelected = option === chosen;
  list.setAttribute("aria-activedescendant", chosen.id);
  // Only the list scrolls: on a phone, the buttons must stay under the thumb.
  list.scrollTop = Math.min(chosen.offsetTop, Math.max(list.scrollTop, chosen.offsetTop + chosen.offsetHeight - list.clientHeight));
  const focused = $("detail").contains(document.activeElement) && document.activeElement.id;
  replace($("detail"), detail(rows[at]));
  if (focused) $(focused)?.focus({ preventScroll: true });
}

function detail(row) {
  const text = (title, words) => words && [html("h2", {}, title), html("blockquote", { dir: "auto", tabindex: 0 }, words)];
  const thumbnails = (row.thumbnails ?? []).filter((url) => url?.startsWith("data:image/jpeg;base64,"));
  const facts = [`${at + 1} of ${rows.length}`, row.task, row.protocol, row.stage === "reply" && "reply", `images: ${row.images_seen}`];
  return [
    html("h2", {}, "What should the gate have done?"),
    html("div", { class: "labels", role: "group", "aria-label": "Label" }, [...keys].map(([key, label]) => button(row, key, label))),
    html("p", { class: "muted small keys" }, "A key labels and moves on. ", html("kbd", {}, "J"), " next, ", html("kbd", {}, "K"), " back."),
    text("Prompt", row.prompt) || html("p", { class: "muted" }, row.prompt === "" ? "The prompt is empty." : "This prompt was not stored."),
    text("System prompt", row.system),
    text("Reply", row.reply?.join("\n\n")),
    thumbnails.length > 0 && html("div", { class: "row" }, thumbnails.map((src) => html("img", { src, alt: "An image of the request", class: "thumbnail" }))),
    !isVeiled(row) && [heading(row), scoreBars(row.scores, row.thresholds)],
    html("p", { class: "muted small" }, [...facts, row.id].filter(Boolean).join(" · ")),
  ].flat();
}

function button(row, key, label) {
  const attributes = { id: `label-${key}`, "aria-pressed": row.label === label, "aria-keyshortcuts": key };
  return html("button", { ...attributes, on: { click: () => give(label) } }, html("kbd", { "aria-hidden": true }, key.toUpperCase()), label.replaceAll("_", " "));
}

/** Moves on at once, so that a quick typist's next key meets the next request. */
function give(label) {
  const [row, shown, index, before] = [rows[at], rows, at, rows[at].label];
  const body = { id: row.id, label, source: listed === "random" ? "random" : "picked" };
  const mark = (given, next) => {
    row.label = given;
    if (rows !== shown) return;
    $(`decision-${index}`).replaceWith(item(row, index));
    select(next);
  };
  mark(label, index + 1);
  const saved = saving.then(() => call("v1/feedback", { body }));
  saving = saved.catch(() => mark(before, index));
  reporting(async () => {
    await saved;
    if (listed !== "newest" && rows === shown && row === rows.at(-1) && rows.every((each) => each.label)) await load();
  })();
}

function onKey(event) {
  if ($("review").hidden || !rows.length || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("select, input[type=search]")) return;
  const isArrow = event.key.startsWith("Arrow");
  const key = isArrow ? event.key : event.key.toLowerCase();
  if (MOVES.has(key) && (!isArrow || event.target === $("decisions"))) select(at + MOVES.get(key));
  else if (keys.has(key) && !event.repeat) give(keys.get(key));
  else return;
  event.preventDefault();
}
