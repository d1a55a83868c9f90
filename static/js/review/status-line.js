// One line over the foot of the pages, for what has just happened.

import { timeToRead } from "../messages.js";

const line = document
  .getElementById("toasts")
  .appendChild(Object.assign(document.createElement("div"), { id: "status-line", hidden: true }));
let timer;

/** One that is `lasting` stays until it is hidden or replaced. */
export function showStatus(text, tone = "", { lasting = false } = {}) {
  line.hidden = false;
  line.className = `status-line notice ${tone}`;
  // Unchanged text is left alone, or a screen reader would say it again.
  if (line.textContent !== text) line.textContent = text;
  clearTimeout(timer);
  if (!lasting) timer = setTimeout(() => (line.hidden = true), timeToRead(text));
}

export function hideStatus(text) {
  if (line.textContent === text) line.hidden = true;
}
