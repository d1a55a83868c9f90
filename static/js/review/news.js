// One line over the foot of the pages, for what has just happened.

const line = document
  .getElementById("toasts")
  .appendChild(Object.assign(document.createElement("div"), { id: "news", hidden: true }));
const SHORTEST_MS = 2000;
const READING_MS_PER_CHARACTER = 55;
let timer;

export function tell(text, tone = "") {
  line.hidden = false;
  line.className = `news notice ${tone}`;
  line.textContent = text;
  clearTimeout(timer);
  timer = setTimeout(() => (line.hidden = true), SHORTEST_MS + text.length * READING_MS_PER_CHARACTER);
}
