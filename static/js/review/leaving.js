// Every way off the document asks first what is to become of its unsaved edits.

import { openDialog } from "./dialogs.js";

/** Resolves to false if the reviewer stays, to deal with an edit or with a save that has just failed. */
export async function mayLeave({ client, editor, edits, panel }) {
  const dialog = document.getElementById("unsaved-dialog");
  if (!(await client.settled()) || client.leaving || dialog.open) return false;
  editor.dropUnchanged();
  const names = editor.unsaved;
  if (!names.length) return true;
  dialog.querySelector("strong").textContent = names.map((name) => editor.labelOf(name)).join(", ");
  dialog.returnValue = "";
  openDialog("unsaved");
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  if (dialog.returnValue === "discard") for (const name of names) edits.set(name, null);
  panel.select(dialog.returnValue ? panel.card : panel.placeOf(names[0]));
  return Boolean(dialog.returnValue);
}

export function wireLeaving(review) {
  const { client, editor } = review;
  const dialog = document.getElementById("unsaved-dialog");
  dialog.addEventListener("click", ({ target }) => target.matches("button") && dialog.close(target.value));

  document.addEventListener("click", async (event) => {
    const link = event.target.closest("a[href]:not([download], [target], [href^='#'])");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    if (!(await mayLeave(review))) return;
    client.release();
    location.assign(link.href);
  });
  // Signing out is a form.
  document.addEventListener("submit", async (event) => {
    if (event.target.method !== "post" || !editor.unsaved.length) return;
    event.preventDefault();
    if (await mayLeave(review)) event.target.submit();
  });
  // A reload or a closed tab loses no edit, so only a save that is under way is worth a question.
  addEventListener("beforeunload", (event) => {
    if (client.pending && !client.leaving) event.preventDefault();
  });
  // The Back button may revive this very page, with its claim given up.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}
