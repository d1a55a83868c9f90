// The inbox's keys. templates/memory/inbox/help_dialog.html lists the same keys for the reader.

import { letterKeys } from "../cookies.js";
import { focusedLine, focusLine, move, open, rememberPlace, restorePlace, tickedBoxes } from "./inbox-lines.js";

const MOVES = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 };
const COMMANDS = {
  a: (line, letter) => decide(line, letter, "approve", "reconfirm"),
  X: (line, letter) => decide(line, letter, "reject", "decay"),
  D: (line, letter) => decide(line, letter, "decay"),
  c: askWhy,
  e: (line, letter) => pressSoon(line?.querySelector("[data-edits]"), letter),
  " ": (line) => line.querySelector("[name=facts]")?.click(),
  Escape: close,
  "?": () => document.getElementById("inbox-help").showModal(),
};
// Characters this close together are a word, typed with no box open. So keys are ignored for this long
// after a character that is no command, and a letter that presses a button waits this long for a second one.
const STRAY_MS = 600;
let strayAt = -Infinity;
let isDeciding = false;
let waiting = null;

function pressSoon(control, letter) {
  if (!control) return;
  control.classList.add("about-to-press");
  waiting = { control, letter, timer: setTimeout(() => stopWaiting().control.click(), STRAY_MS) };
}

function stopWaiting() {
  const was = waiting;
  waiting = null;
  clearTimeout(was.timer);
  was.control.classList.remove("about-to-press");
  return was;
}

/** Escape takes the waiting letter back. Another character makes it the start of a reason. */
function interrupt(event) {
  if (["Escape", "Backspace"].includes(event.key)) return stopWaiting();
  if (event.key.length > 1 || event.key === waiting.letter) return event.preventDefault();
  const { control, letter } = stopWaiting();
  askWhy(control.closest(".line"));
  document.activeElement.value += letter;
}

/** Presses the first of these buttons that the line has. For ticked facts it only goes to the button. */
function decide(line, letter, ...decisions) {
  const ticked = tickedBoxes().map((box) => box.closest(".line"));
  const button = (within, decision) => within?.querySelector(`[name=decision][value=${decision}]`);
  const decision = decisions.find((each) => button(ticked[0] ?? line, each));
  if (ticked.length) button(document.getElementById("bulk"), decision)?.focus();
  else pressSoon(button(line, decision), letter);
}

function askWhy(line) {
  if (tickedBoxes().length) return document.querySelector("#bulk [name=reason]").focus();
  const box = line?.querySelector("[name=reason]");
  if (box) open(line);
  box?.focus();
}

function close(line) {
  open(null);
  focusLine(line);
}

function pressed(event) {
  const { target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (waiting) return interrupt(event);
  if (document.querySelector("dialog[open], details.menu[open]")) return;
  if (target.matches("input:not([type=checkbox]), select, textarea")) {
    if (event.key === "Escape") focusLine(focusedLine() ?? tickedBoxes()[0]?.closest(".line"));
    return;
  }
  // Shift counts and Caps Lock does not.
  const key = /^[a-z]$/i.test(event.key) ? event.key[event.shiftKey ? "toUpperCase" : "toLowerCase"]() : event.key;
  if (key === " " ? !target.matches(".row-link") : key.length === 1 && !letterKeys.on) return;
  const isKnown = key in MOVES || key in COMMANDS;
  if (key.length === 1 && key !== "?" && (!isKnown || event.timeStamp - strayAt < STRAY_MS)) {
    strayAt = event.timeStamp;
    if (isKnown) event.preventDefault();
  } else if (isKnown) {
    event.preventDefault();
    if (key in MOVES) move(MOVES[key]);
    else if (!event.repeat && !isDeciding) COMMANDS[key](focusedLine(), event.key);
  }
}

const letters = document.getElementById("letter-keys");
letters.checked = letterKeys.on;
letters.addEventListener("change", () => (letterKeys.on = letters.checked));

// Captured, so that an open menu is still open when Escape gets here.
document.addEventListener("keydown", pressed, { capture: true });

// A click has the last word over a letter that still waits.
document.addEventListener("pointerdown", () => waiting && stopWaiting());

// On the window, so that it runs after a decision has been held back for its second step.
addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  isDeciding = true;
  rememberPlace(event.target);
});
// By then htmx listens for a line being opened. It also follows the Back button, which may revive this very page.
addEventListener("pageshow", () => {
  isDeciding = false;
  restorePlace();
});
