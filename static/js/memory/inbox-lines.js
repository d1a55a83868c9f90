// The inbox's lines: moving between them, opening one, and finding one's place again after a decision.

const PLACE = "inbox place";
const lines = [...document.querySelectorAll(".line")];
const toggleOf = (line) => line.querySelector(".row-link");
const openLine = () => document.querySelector(".line:has([aria-expanded=true])");

export const tickedBoxes = () => [...document.querySelectorAll("input[name=facts]:checked")];
export const focusedLine = () => document.activeElement.closest(".line");

export function focusLine(line) {
  if (!line) return;
  toggleOf(line).focus({ preventScroll: true });
  line.scrollIntoView({ block: "nearest" });
}

export function move(by) {
  focusLine(lines[Math.max(0, lines.indexOf(focusedLine()) + by)]);
}

/** Opens that line and closes the others. With no line, closes them all. */
export function open(line) {
  if (line === openLine()) return;
  for (const each of lines) {
    toggleOf(each).setAttribute("aria-expanded", each === line);
    each.querySelector(".line-details").hidden = each !== line;
  }
  line?.querySelector(".line-evidence").dispatchEvent(new Event("opened"));
}

/** A decision loads the page again. The place is the first of these lines that is still there. */
export function rememberPlace(control) {
  const from = control.closest(".line") ?? tickedBoxes()[0]?.closest(".line");
  const at = Math.max(0, lines.indexOf(from));
  const ids = [...lines.slice(at), ...lines.slice(0, at).reverse()].map(({ id }) => id);
  const ticks = tickedBoxes().map(({ value }) => value);
  sessionStorage.setItem(PLACE, JSON.stringify({ address: location.href, ids, ticks, wasOpen: from === openLine() }));
}

export function restorePlace() {
  const place = JSON.parse(sessionStorage.getItem(PLACE));
  sessionStorage.removeItem(PLACE);
  if (place?.address !== location.href) return;
  for (const box of document.getElementsByName("facts")) box.checked = place.ticks.includes(box.value);
  const line = place.ids.map((id) => document.getElementById(id)).find(Boolean) ?? lines[0];
  if (place.wasOpen) open(line);
  focusLine(line);
}

for (const line of lines) {
  toggleOf(line).addEventListener("click", () => open(line === openLine() ? null : line));
  line.addEventListener("click", ({ target }) => target.matches(".wordings a") && rememberPlace(target));
  // The line grows when its evidence arrives, and again with each picture.
  const keepInView = () => line === focusedLine() && line.scrollIntoView({ block: "nearest" });
  line.addEventListener("htmx:afterSwap", keepInView);
  line.addEventListener("load", keepInView, { capture: true });
}
