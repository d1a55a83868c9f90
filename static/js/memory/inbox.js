// The inbox's keys. templates/memory/inbox/help_dialog.html lists the same keys for the reader.

import { letterKeys } from "../cookies.js";
import { focusedLine, focusLine, move, open, rememberPlace, restorePlace, tickedBoxes } from "./inbox-lines.js";

const MOVES = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 };
const COMMANDS = {
  a: (line) => decide(line, "approve", "reconfirm"),
  X: (line) => decide(line, "reject", "decay"),
  D: (line) => decide(line, "decay"),
  c: askWhy,
  e: (line) => line?.querySelector("[data-edits]")?.click(),
  " ": (line) => line.querySelector("[name=facts]")?.click(),
  Escape: close,
  "?": () => document.getElementById("inbox-help").showModal(),
};
// Keys are ignored for this long after a character that is no command,
// because the reader is probably typing a reason with no box open.
const STRAY_MS = 600;
let strayAt = -Infinity;
let isDeciding = false;

/** Presses the first of these buttons that the line has. For ticked facts it only goes to the button. */
function decide(line, ...decisions) {
  const ticked = tickedBoxes().map((box) => box.closest(".line"));
  const button = (within, decision) => within?.querySelector(`[name=decision][value=${decision}]`);
  const decision = decisions.find((each) => button(ticked[0] ?? line, each));
  if (ticked.length) button(document.getElementById("bulk"), decision)?.focus();
  else button(line, decision)?.click();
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
    else if (!event.repeat && !isDeciding) COMMANDS[key](focusedLine());
  }
}

const letters = document.getElementById("letter-keys");
letters.checked = letterKeys.on;
letters.addEventListener("change", () => (letterKeys.on = letters.checked));

// Captured, so that an open menu is still open when Escape gets here.
document.addEventListener("keydown", pressed, { capture: true });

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
