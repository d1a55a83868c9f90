// What every request to the server has in common, whether htmx or a module sends it.

import { readCookie } from "./cookies.js";

const TIMEOUT_MS = 30_000;

/** Signing in rotates the token, perhaps in another tab, so the cookie is read afresh each time. */
export function csrfToken() {
  return readCookie(document.body.dataset.csrfCookie);
}

/** Why a request failed, in the reader's words. Status 0 means that no answer came. */
export function failureMessage(status) {
  if (status === 0) return "Errata cannot be reached. Check your connection, then try again.";
  if (status === 401) return "You have been signed out. Reload the page to sign in again.";
  if (status === 403) return "You are not allowed to do that, or your sign-in has changed. Reload the page.";
  if (status === 404) return "That is no longer there. Reload the page.";
  if (status === 413) return "That is too large for this server.";
  return `The server could not do that (error ${status}). Try again in a moment.`;
}

/** Never throws. `body` is the answer's JSON or text, and `refusal` says in words why it is not `ok`. */
export async function request(url, { fields, ...options } = {}) {
  try {
    const response = await fetch(url, {
      method: fields ? "POST" : "GET",
      body: fields && new URLSearchParams(fields),
      // Marked like htmx's requests, so that a lapsed sign-in is a 401 and not the sign-in page.
      headers: { "HX-Request": "true", "HX-Current-URL": location.href, "X-CSRFToken": csrfToken() },
      signal: AbortSignal.timeout(TIMEOUT_MS),
      ...options,
    });
    const isJson = response.headers.get("Content-Type")?.includes("json");
    const body = await (isJson ? response.json() : response.text());
    const { ok, status } = response;
    return { ok, status, body, refusal: ok ? "" : (body.refusal ?? failureMessage(status)) };
  } catch {
    return { ok: false, status: 0, body: {}, refusal: failureMessage(0) };
  }
}

export function parseHtml(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}
