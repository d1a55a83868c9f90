// One line over the foot of the pages, for what has just happened.

import { timeToRead } from "../messages.js";

const line = document
  .getElementById("toasts")
  .appendChild(Object.assign(document.createElement("div"), { id: "news", hidden: true }));
let timer;

export function tell(text, tone = "") {
  line.hidden = false;
  line.className = `news notice ${tone}`;
  // A screen reader would say the same words again.
  if (line.textContent !== text) line.textContent = text;
  clearTimeout(timer);
  timer = setTimeout(() => (line.hidden = true), timeToRead(text));
}

export function retract(text) {
  if (line.textContent === text) line.hidden = true;
}
