// Signs in, and switches between the views.

import { SignInNeeded, call, hasToken, keepToken, reporting, showProblem } from "./api.js";
import { $, html, replace } from "./dom.js";
import * as outbox from "./outbox.js";
import * as review from "./review.js";
import * as trying from "./try.js";
import * as tune from "./tune.js";

const VIEWS = new Map(Object.entries({ try: trying, review, tune }));
const TENANT = "gate-tenant";
const REFRESH_MS = 10_000;

async function start() {
  let state;
  try {
    state = await call("console/state");
  } catch (error) {
    if (!(error instanceof SignInNeeded)) throw error;
    showProblem(hasToken() && "That is not the admin token.");
    $("sign-in").hidden = false;
    return $("sign-in").elements.token.select();
  }
  $("sign-in").hidden = true;
  $("sign-in").reset();
  $("tenant").append(...Object.keys(state.serving).filter(Boolean).map((name) => html("option", {}, name)));
  $("tenant").hidden = $("tenant").length === 1;
  if (Object.hasOwn(state.serving, sessionStorage.getItem(TENANT) ?? "/")) $("tenant").value = sessionStorage.getItem(TENANT);
  $("tenant").addEventListener("change", reporting(show));
  for (const part of [...VIEWS.values(), outbox]) part.setUp(state);
  addEventListener("hashchange", reporting(show));
  setInterval(() => showServing().catch(() => {}), REFRESH_MS); // What the operator does next reports an outage.
  await show();
}

async function showServing() {
  const { serving, policy_problem } = await call("console/state");
  const { mode, policy, stale_heads } = serving[$("tenant").value] ?? serving[""];
  replace($("serving"), html("span", { class: `badge ${mode}` }, mode), ` ${policy}`);
  const warnings = [
    policy_problem && `The policy's files have a mistake, so the last good policy stays in force. ${policy_problem}`,
    stale_heads.length > 0 && `The thresholds were chosen for other weights of: ${stale_heads.join(", ")}. Calibrate again.`,
  ].filter(Boolean);
  $("policy-problem").textContent = warnings.join(" ");
  $("policy-problem").hidden = !warnings.length;
}

async function show() {
  const [view, within] = location.hash.slice(1).split("/");
  const wanted = VIEWS.has(view) ? view : "try";
  sessionStorage.setItem(TENANT, $("tenant").value);
  for (const link of document.querySelectorAll("nav a")) {
    const isWanted = link.hash === `#${wanted}`;
    link.ariaCurrent = isWanted ? "page" : null;
    $(link.hash.slice(1)).hidden = !isWanted;
    if (isWanted) document.title = `${link.textContent} · abstention-gate`;
  }
  scrollTo(0, 0);
  await Promise.all([showServing(), VIEWS.get(wanted).open?.(within && decodeURIComponent(within))]);
}

$("sign-in").addEventListener(
  "submit",
  reporting(() => {
    keepToken($("sign-in").elements.token.value.trim());
    return start();
  }),
);
reporting(start)();
