// The few things that a browser remembers for its user, where the server can read them too.

const YEAR_SECONDS = 365 * 24 * 3600;

export function readCookie(name) {
  const pairs = document.cookie.split("; ").map((pair) => pair.split("="));
  return pairs.find(([key]) => key === name)?.[1] ?? "";
}

/** One that is not `lasting` ends when the browser is closed. */
export function writeCookie(name, value, { lasting = true } = {}) {
  document.cookie = `${name}=${value}; path=/; samesite=lax${lasting ? `; max-age=${YEAR_SECONDS}` : ""}`;
}

/** Speech input and some screen readers send single letters, so those can be switched off as keys. */
export const letterKeys = {
  get on() {
    return readCookie("letter_keys") !== "off";
  },
  set on(wanted) {
    writeCookie("letter_keys", wanted ? "on" : "off");
  },
};
