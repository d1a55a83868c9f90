// Which key asks for which command. templates/review/keys.html lists the same keys for the reviewer.

import { letterKeys } from "../cookies.js";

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
  l: ["followLink"],
  m: ["match"],
  "{": ["stepTable", -1],
  "}": ["stepTable", 1],
  ...Object.fromEntries([1, 2, 3, 4, 5, 6, 7, 8, 9].map((number) => [number, ["choose", number]])),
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
// No capital letter is among these, since many a row is named by one.
const IN_TABLE = { o: ["addRow"], Insert: ["addRow"], w: ["acceptTable"], d: ["teach"] };
const ON_CELL = {
  ArrowLeft: ["across", -1],
  ArrowRight: ["across", 1],
  Home: ["across", -Infinity],
  End: ["across", Infinity],
  PageUp: ["down", -10],
  PageDown: ["down", 10],
  "Control+Home": ["down", -Infinity],
  "Control+End": ["down", Infinity],
  "Alt+ArrowUp": ["moveRow", "up"],
  "Alt+ArrowDown": ["moveRow", "down"],
  Delete: ["removeRow"],
  a: ["acceptColumn"],
  "@": ["fillField"],
};
const WITH_CONTROL = { Enter: ["approve"], z: ["undo"], f: ["find"] };
// Only these repeat while a key is held down, so that nothing is accepted or approved unseen.
const REPEATABLE = new Set(["next", "previous", "across", "down", "turnPage", "scroll", "zoomIn", "zoomOut"]);
const MODIFIERS = ["Shift", "CapsLock", "Control", "Alt", "AltGraph", "Meta"];

export function wireKeys(run, characters, panel) {
  const letters = document.getElementById("letter-keys");
  letters.checked = letterKeys.on;
  letters.addEventListener("change", () => (letterKeys.on = letters.checked));

  function pressed(event) {
    const { key, target, repeat } = event;
    if (event.isComposing || MODIFIERS.includes(key)) return;
    // A held Enter would go on to press whatever the first one opened.
    if (key === "Enter" && repeat && target.id !== "find") return event.preventDefault();
    const isCharacter = key.length === 1 && !hasControl(event) && !(event.altKey && /[a-z]/i.test(key));
    const command = isCharacter && key !== " " && !letters.checked ? undefined : commandFor(event, panel);
    const isInBox = target.matches("input, textarea, select");
    const isElsewhere = isInBox || document.querySelector("dialog[open]");
    // Nothing is done to a value that is not yet in view.
    if (panel.isLoading && !isElsewhere && (command || isCharacter)) {
      if (isCharacter) panel.typedAhead += key;
      return event.preventDefault();
    }
    if (repeat && command && !isElsewhere && !REPEATABLE.has(command[0])) return event.preventDefault();
    if (isCharacter && (characters.continues(event, command) || (!isElsewhere && key !== " "))) {
      event.preventDefault();
      return characters.pressed(event, command);
    }
    const waiting = characters.end();
    if (waiting && ["Enter", "Escape", "Backspace"].includes(key)) {
      event.preventDefault();
      if (key === "Enter" && !hasControl(event)) run(...waiting);
    } else if (isInBox) inTextBox(event, run);
    else if (command && !isElsewhere && !belongsToBrowser(event)) {
      event.preventDefault();
      if (!["Insert", "Delete"].includes(key) || !characters.ask(event, command)) run(...command);
    }
  }

  // Captured, so that an open menu is still open when Escape gets here.
  document.addEventListener("keydown", pressed, { capture: true });
  document.addEventListener("pointerdown", () => characters.end(), { capture: true });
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

function commandFor(event, { card, table }) {
  const { key, shiftKey, altKey, target } = event;
  // Shift counts and Caps Lock does not.
  const name = /^[a-z]$/i.test(key) ? (shiftKey ? key.toUpperCase() : key.toLowerCase()) : key;
  const ofTable = table && target.id !== "pages" ? { ...IN_TABLE, ...(card !== table && ON_CELL) } : {};
  // Some keyboards need Alt for a sign such as @.
  const hasAlt = altKey && /^[a-z]/i.test(key);
  const inTable = ofTable[`${hasControl(event) ? "Control+" : hasAlt ? "Alt+" : ""}${name}`];
  if (inTable) return inTable;
  if (hasControl(event)) return shiftKey ? undefined : WITH_CONTROL[key.length === 1 ? key.toLowerCase() : key];
  if (hasAlt) return undefined;
  if (key === " ") return ["scroll", shiftKey ? -1 : 1];
  // A button that is there only now and then brings its own key.
  const offer = [...document.querySelectorAll("#panel [data-key]")].find(({ dataset }) => dataset.key === name);
  return offer ? [offer.dataset.command, offer.dataset.argument] : KEYS[name];
}

/** AltGr, which many keyboards need for brackets, is reported as Control and Alt together. */
function hasControl({ ctrlKey, metaKey, altKey }) {
  return metaKey || (ctrlKey && !altKey);
}
