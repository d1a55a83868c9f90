// Which key asks for which command. templates/review/keys.html lists the same keys for the reviewer.

import { letterKeys } from "../cookies.js";
import { showStatus } from "./status-line.js";

const KEYS = {
  ArrowDown: ["next"],
  j: ["next"],
  ArrowUp: ["previous"],
  k: ["previous"],
  n: ["nextFlag"],
  Enter: ["confirm"],
  Escape: ["cancel"],
  e: ["edit"],
  F2: ["edit"],
  c: ["note"],
  v: ["uncheck"],
  s: ["scale", false],
  S: ["scale", true],
  f: ["flip"],
  x: ["blank"],
  t: ["sameFix"],
  1: ["choose", 1],
  2: ["choose", 2],
  3: ["choose", 3],
  4: ["choose", 4],
  a: ["approve"],
  u: ["undo"],
  X: ["reject"],
  q: ["escalate"],
  i: ["identify"],
  h: ["history"],
  ">": ["skip"],
  "?": ["help"],
  "/": ["find"],
  g: ["goToPage"],
  b: ["showEvidence"],
  r: ["rotate"],
  "[": ["statement", -1],
  "]": ["statement", 1],
  "+": ["zoomIn"],
  "=": ["zoomIn"],
  "-": ["zoomOut"],
  0: ["zoomFit"],
  ArrowLeft: ["turnPage", -1],
  ArrowRight: ["turnPage", 1],
  PageUp: ["scroll", -1],
  PageDown: ["scroll", 1],
};
const WITH_CONTROL = { Enter: ["approve"], z: ["undo"], f: ["find"] };
// Only these repeat while a key is held down, so that nothing is accepted or approved unseen.
const REPEATABLE = new Set(["next", "previous", "turnPage", "scroll", "zoomIn", "zoomOut"]);
// Letters are ignored for this long after one that is no command,
// because the reviewer is probably typing a value with no editor open.
const STRAY_MS = 600;

/** `run(name, argument)` returns false when the command had nothing to act on. */
export function wireKeys(run) {
  const letters = document.getElementById("letter-keys");
  letters.checked = letterKeys.on;
  letters.addEventListener("change", () => (letterKeys.on = letters.checked));
  let strayAt = -Infinity;

  function pressed(event) {
    if (event.isComposing || document.querySelector("dialog[open]")) return;
    if (event.target.matches("input, textarea, select")) return inTextBox(event, run);
    const isCharacter = event.key.length === 1 && event.key !== " " && !hasControl(event);
    if (belongsToBrowser(event) || (isCharacter && !letters.checked)) return;
    const command = commandFor(event);
    const stray = (isCharacter || event.key === "Enter") && event.timeStamp - strayAt < STRAY_MS && event.key !== "?";
    if (command) event.preventDefault();
    if (command && event.repeat && !REPEATABLE.has(command[0])) return;
    if ((!stray && command && run(...command) !== false) || !isCharacter) return;
    strayAt = event.timeStamp;
    showStatus("To type a value, press E first. Press ? for all the keys.");
  }

  // Captured, so that an open menu is still open when Escape gets here.
  document.addEventListener("keydown", pressed, { capture: true });
}

function inTextBox(event, run) {
  if (!event.target.closest("#editor")) return;
  const command = event.key === "Escape" ? "cancel" : event.key === "Enter" && event.shiftKey ? "saveScaled" : null;
  if (!command) return;
  event.preventDefault();
  run(command);
}

function belongsToBrowser(event) {
  const { key, target } = event;
  if (key === "Escape") return Boolean(document.querySelector("details.menu[open]"));
  if (key.startsWith("Arrow")) return target.id === "pages";
  return (
    (key === "Enter" || key === " ") && !hasControl(event) && target.matches("a, summary, button:not(.field-line)")
  );
}

function commandFor(event) {
  const { key, shiftKey } = event;
  if (hasControl(event)) return shiftKey ? undefined : WITH_CONTROL[key];
  if (event.altKey && /^[a-z]/i.test(key)) return undefined;
  if (key === " ") return ["scroll", shiftKey ? -1 : 1];
  // Shift counts and Caps Lock does not.
  return KEYS[/^[a-z]$/i.test(key) ? (shiftKey ? key.toUpperCase() : key.toLowerCase()) : key];
}

/** AltGr, which many keyboards need for brackets, is reported as Control and Alt together. */
function hasControl({ ctrlKey, metaKey, altKey }) {
  return metaKey || (ctrlKey && !altKey);
}
