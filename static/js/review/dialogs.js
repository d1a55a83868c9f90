// The dialogs that end, reopen or hand on a review. A refusal is shown inside them, and their text stays.

export function openDialog(name) {
  const dialog = document.getElementById(`${name}-dialog`);
  if (!dialog || dialog.open) return;
  dialog.showModal();
  dialog.dispatchEvent(new Event("opened"));
}

export function wireDialogs({ client, panel, edits }) {
  for (const dialog of document.querySelectorAll("dialog")) dialog.addEventListener("close", () => panel.focus());
  for (const form of document.querySelectorAll("form[data-route]")) {
    const button = form.querySelector(".primary");
    const forget = keepText(form, edits);
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      if (button.disabled) return;
      button.disabled = true;
      const answer = await client.send(form.dataset.route, Object.fromEntries(new FormData(form)));
      form.querySelector(".error").textContent = answer.refusal;
      button.disabled = answer.ok;
      if (answer.ok) forget();
    });
    form.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing || !event.target.matches("textarea")) return;
      event.preventDefault();
      form.requestSubmit();
    });
  }
}

/** A reason or a question outlives a reload, as an edit does. Returns a function that forgets it. */
function keepText(form, edits) {
  const box = form.querySelector("textarea");
  const key = `${form.dataset.route} dialog`;
  if (box) {
    box.value = edits.get(key) ?? "";
    box.addEventListener("input", () => edits.set(key, box.value));
  }
  return () => edits.set(key, null);
}
