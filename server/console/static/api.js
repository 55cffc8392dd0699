// Calls the gate. Paths are relative, so the console also works under a reverse proxy's prefix.

import { $ } from "./dom.js";

const TOKEN = "gate-admin-token";

export class SignInNeeded extends Error {}
/** Sending the same again would not help. */
export class Rejected extends Error {}

export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;
export const keepToken = (token) => sessionStorage.setItem(TOKEN, token);

export async function send(path, { query, body } = {}) {
  // A header holds bytes, and the gate compares UTF-8.
  const bytes = new TextEncoder().encode(sessionStorage.getItem(TOKEN) ?? "");
  const headers = hasToken() ? { authorization: `Bearer ${String.fromCharCode(...bytes)}` } : {};
  const content = body && { method: "POST", body: JSON.stringify(body) };
  const url = query ? `${path}?${new URLSearchParams(query)}` : path;
  const response = await fetch(url, { headers, ...content }).catch(() => {
    throw new Error("The gate does not answer. Is it still running?");
  });
  if (response.status === 401) throw new SignInNeeded("That is not the admin token. Reload to sign in again.");
  if (!response.ok) {
    const reply = await response.json().catch(() => null);
    throw new (response.status === 400 ? Rejected : Error)(reply?.error?.message ?? `The gate answered with status ${response.status}.`);
  }
  return response;
}

export const call = async (path, options) => (await send(path, options)).json();

/** With the tenant that is chosen in the header, if any. */
export const forTenant = (values = {}) => ($("tenant").value ? { ...values, tenant: $("tenant").value } : values);

export function showProblem(message) {
  $("problem").textContent = message ?? "";
  $("problem").hidden = !message;
}

/** A listener whose failure is shown on the page. */
export function reporting(work) {
  return async (event) => {
    if (event?.type === "submit") event.preventDefault();
    showProblem(null);
    try {
      await work(event);
    } catch (error) {
      showProblem(error.message);
    }
  };
}

/** Calls that overtake one another: each but the latest gives null. */
export function latestOnly() {
  let latest = 0;
  return async (promise) => {
    const turn = ++latest;
    const result = await promise;
    return turn === latest ? result : null;
  };
}
