// When a decision opens the next document, a key or a click that came twice must not act on that one unseen.

const KEY = "arriving";
const PAUSE_MS = 700;
const GUARDED = ["confirm", "approve", "skip", "takeType"];

/** Returns a function that tells whether a command came too soon. Each one that does starts the pause again. */
export function guardArrival(root, client) {
  let timer;

  function pause() {
    root.toggleAttribute("data-arriving", true);
    clearTimeout(timer);
    timer = setTimeout(() => root.removeAttribute("data-arriving"), PAUSE_MS);
    return true;
  }

  if (sessionStorage.getItem(KEY)) pause();
  sessionStorage.removeItem(KEY);
  addEventListener("pagehide", () => client.leaving && sessionStorage.setItem(KEY, "true"));
  return (name) => GUARDED.includes(name) && root.hasAttribute("data-arriving") && pause();
}
