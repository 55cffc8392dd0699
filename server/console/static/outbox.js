// Labels on their way to the gate. The browser keeps each until the gate has stored it, so a slow
// link, an outage or a reload loses none.

import { Rejected, call } from "./api.js";
import { $, count } from "./dom.js";

const PREFIX = `gate-label ${location.pathname} `;
const RETRY_MS = 2000;

const listeners = [];
const rejected = new Map(); // Why, by id.
let isSending = false;
let problem = null;

const waiting = () => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));

export const unsaved = (id) => JSON.parse(localStorage.getItem(PREFIX + id))?.label;
export const onSettled = (listener) => listeners.push(listener);

export function setUp() {
  addEventListener("beforeunload", (event) => waiting().length && event.preventDefault());
  send();
}

export function add(body) {
  localStorage.setItem(PREFIX + body.id, JSON.stringify(body));
  rejected.delete(body.id);
  send();
}

async function send() {
  showStatus();
  if (isSending) return;
  isSending = true;
  for (let key; (key = waiting()[0]); showStatus()) {
    const text = localStorage.getItem(key);
    const body = JSON.parse(text);
    try {
      await call("v1/feedback", { body });
    } catch (error) {
      if (!(error instanceof Rejected)) {
        problem = error.message;
        showStatus();
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
        continue;
      }
      rejected.set(body.id, error.message);
    }
    problem = null;
    if (localStorage.getItem(key) === text) localStorage.removeItem(key); // Or it was corrected meanwhile.
    for (const listener of listeners) listener(body, !rejected.has(body.id));
  }
  isSending = false;
}

function showStatus() {
  const left = waiting().length;
  const said = [
    left > 0 && `Labels not saved yet: ${count(left)}.`,
    left > 0 && problem && `${problem} They are kept in this browser, and will be sent again.`,
    ...[...rejected].map(([id, cause]) => `The label for ${id} was not accepted: ${cause}`),
  ].filter(Boolean);
  $("unsaved").textContent = said.join(" ");
  $("unsaved").className = problem || rejected.size ? "notice problem" : "notice plain";
  $("unsaved").hidden = !said.length;
}
