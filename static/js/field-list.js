// Keeps a list's preview in step with its text or its file, whichever was given last.

const PAUSE_MS = 250;

const form = document.getElementById("field-list");
const { text, file } = form.elements;
let timer;

/** The button is off until the new preview comes, so that nothing is added unseen. */
function preview(delay) {
  document.getElementById("list-button")?.setAttribute("disabled", "");
  clearTimeout(timer);
  timer = setTimeout(() => {
    timer = null;
    form.dispatchEvent(new Event("listed"));
  }, delay);
}

text.addEventListener("input", () => {
  file.value = "";
  preview(PAUSE_MS);
});
// A file that was put right and is chosen again must count as a change.
file.addEventListener("click", () => (file.value = ""));
for (const event of ["change", "cancel"]) file.addEventListener(event, () => preview(0));

form.addEventListener("htmx:afterSwap", () => {
  if (timer) document.getElementById("list-button")?.setAttribute("disabled", "");
  document.getElementById("list-status").textContent = form.querySelector("[data-summary]")?.textContent ?? "";
});
// The browser may have put the text back, after Back or a reload.
addEventListener("pageshow", () => text.value && preview(PAUSE_MS));
