// Signs in, and switches between the views.

import { SignInNeeded, call, hasToken, keepToken, reporting, showProblem } from "./api.js";
import { $, html, replace } from "./dom.js";
import * as review from "./review.js";
import * as trying from "./try.js";
import * as tune from "./tune.js";

const VIEWS = new Map(Object.entries({ try: trying, review, tune }));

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
  replace($("serving"), html("span", { class: `badge ${state.mode}` }, state.mode), ` ${state.policy}`);
  for (const view of VIEWS.values()) view.setUp(state);
  addEventListener("hashchange", reporting(show));
  await show();
}

async function show() {
  const wanted = VIEWS.has(location.hash.slice(1)) ? location.hash.slice(1) : "try";
  for (const link of document.querySelectorAll("nav a")) {
    const isWanted = link.hash === `#${wanted}`;
    link.ariaCurrent = isWanted ? "page" : null;
    $(link.hash.slice(1)).hidden = !isWanted;
    if (isWanted) document.title = `${link.textContent} · abstention-gate`;
  }
  scrollTo(0, 0);
  await VIEWS.get(wanted).open?.();
}

$("sign-in").addEventListener(
  "submit",
  reporting(() => {
    keepToken($("sign-in").elements.token.value.trim());
    return start();
  }),
);
reporting(start)();
