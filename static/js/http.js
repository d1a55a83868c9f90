// What every request to the server has in common, whether htmx or a module sends it.

/** Signing in rotates the token, perhaps in another tab, so the cookie is read afresh each time. */
export function csrfToken() {
  const cookie = document.cookie.split("; ").find((pair) => pair.startsWith(`${document.body.dataset.csrfCookie}=`));
  return cookie?.split("=")[1] ?? "";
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
