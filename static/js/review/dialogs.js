// The dialogs that end, reopen or hand on a review. A refusal is shown inside them, and their text stays.

export function openDialog(name) {
  const dialog = document.getElementById(`${name}-dialog`);
  if (!dialog || dialog.open) return;
  dialog.showModal();
  dialog.dispatchEvent(new Event("opened"));
}

export function wireDialogs({ client, panel, edits }) {
  for (const dialog of document.querySelectorAll("dialog"))
    dialog.addEventListener("close", () => document.activeElement.closest("#editor") || panel.focus());
  for (const form of document.querySelectorAll("form[data-route]")) {
    const button = form.querySelector(".primary");
    const forget = keepText(form, edits);
    const shown = form.dataset.route === "approve" ? listObjections(form, panel) : () => ({});
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      if (button.disabled) return;
      button.disabled = true;
      const answer = await client.send(form.dataset.route, { ...Object.fromEntries(new FormData(form)), ...shown() });
      if (answer.status === 409 || answer.cancelled) form.closest("dialog").dispatchEvent(new Event("opened"));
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

/** An override is of the objections that its dialog lists. Returns a function that gives their version. */
function listObjections(form, panel) {
  let version;
  form.closest("dialog").addEventListener("opened", () => {
    ({ version } = panel);
    const objections = document.getElementById("objections")?.content.cloneNode(true) ?? "";
    document.getElementById("objection-list").replaceChildren(objections);
  });
  return () => ({ version });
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
