// The selected field's edit: showing it, previewing what it would save, and saving it.
// It sends "change" whenever an edit or its preview changes.

import { request } from "../http.js";
import { showBanner } from "../messages.js";
import { isNumeric } from "./panel.js";

const PREVIEW_MS = 70;
// Looking for a typed value through the whole document waits for a pause in the typing.
const LOOK_UP_MS = 450;
const CONFLICT =
  "This document was changed elsewhere, so your edit was not saved. The value above stands. Save again to replace it.";

export class Editor extends EventTarget {
  /** Where the edit stands on the page, once that is known. */
  marks = null;
  #saving = new Set();
  #errors = new Map();
  #timers = [];
  #asked = 0;
  #caret = null;
  #opened = null;

  constructor({ panel, edits, client }) {
    super();
    Object.assign(this, { panel, edits, client });
    this.form = document.getElementById("editor");
    [this.typed, this.note, this.preview, this.error] = ["typed", "note", "preview", "editor-error"].map((id) =>
      document.getElementById(id),
    );
    this.typed.addEventListener("input", () => this.#typedMore());
    this.note.addEventListener("input", () => this.#keep({ ...this.edit, note: this.note.value }));
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.save();
    });
    panel.addEventListener("select", () => {
      this.#dropUnchanged();
      this.#load();
    });
    panel.addEventListener("leaving", () => this.#rememberCaret());
    panel.addEventListener("drawn", () => this.#returnToField());
  }

  /** An edit that is on its way to the server is no longer being edited. */
  get edit() {
    const edit = this.edits.get(this.panel.name);
    return this.#saving.has(edit) ? undefined : edit;
  }

  get unsaved() {
    return this.edits.names.filter((name) => this.panel.cardOf(name) && !this.#saving.has(this.edits.get(name)));
  }

  /** Makes this the field's edit, keeping any note, and shows what it would save. */
  propose(edit) {
    this.#keep({ note: this.edit?.note, ...edit });
    this.#load();
  }

  /** Starts from the edit's value, if there is one, so that a number misread in a scan can be clicked and then corrected. */
  startTyping() {
    const { text, shown } = this.preview.querySelector("[data-shown]")?.dataset ?? this.panel.card.dataset;
    // Add a zero to 12.345, or the point could be read as a thousands separator.
    const start = isNumeric(this.panel.card) ? shown.replace(/\.\d{3}(?!\d)/, "$&0") : shown;
    if (this.edit?.kind !== "typed") this.#open({ kind: "typed", text: text === undefined ? "" : start });
    this.typed.focus();
    this.typed.select();
  }

  /** Starts a value with what was typed on the field. Cancelling it brings back the edit that it was typed `over`. */
  typeOver(text, over) {
    this.propose({ kind: "typed", text, over });
    this.typed.focus();
  }

  startNote() {
    if (!this.edit) this.#open({ kind: "note", note: this.panel.card.dataset.note });
    this.note.focus();
  }

  cancel() {
    this.#keep(this.edit?.over ?? null);
    this.#load();
    this.panel.focus();
  }

  save(changes = {}) {
    if (!this.edit || !this.panel.editable) return;
    const { name } = this.panel;
    const edit = { ...this.edit, ...changes };
    this.#keep(edit);
    this.#saving.add(edit);
    this.#load();
    this.panel.focus();
    this.client.send(`fields/${name}/save`, { edit: JSON.stringify(edit) }, (answer) =>
      this.#answered(name, edit, answer),
    );
  }

  #open(edit) {
    const isFirst = !this.edit;
    this.propose(edit);
    this.#opened = isFirst ? { name: this.panel.name, edit: this.edit } : null;
  }

  /** Forgets an edit that was opened and left without a change. */
  #dropUnchanged() {
    const { name, edit } = this.#opened ?? {};
    if (edit && name !== this.panel.name && this.edits.get(name) === edit) this.edits.set(name, null);
  }

  #answered(name, edit, answer) {
    this.#saving.delete(edit);
    if (answer.ok) {
      if (this.edits.get(name) === edit) this.edits.set(name, null);
      return;
    }
    this.#errors.set(name, answer.body.stale ? CONFLICT : answer.refusal);
    if (![409, 422].includes(answer.status) && !answer.cancelled)
      showBanner(`${answer.refusal} Your edit is kept in this browser.`);
    // Back to the field, unless another one is being edited by now.
    if (!answer.cancelled && !this.edit) this.panel.select(this.panel.cardOf(name));
    if (name !== this.panel.name) return this.#place();
    this.#load();
    if (edit.kind === "typed") this.typed.focus();
  }

  #keep(edit) {
    this.edits.set(this.panel.name, edit);
    this.#errors.delete(this.panel.name);
  }

  #typedMore() {
    this.#keep({ kind: "typed", text: this.typed.value, note: this.edit?.note, over: this.edit?.over });
    this.#askForPreview();
  }

  #load() {
    const { edit } = this;
    const { label, example, note } = this.panel.card.dataset;
    this.typed.hidden = edit?.kind !== "typed";
    this.typed.value = edit?.kind === "typed" ? edit.text : "";
    this.typed.placeholder = example;
    this.typed.setAttribute("aria-label", `New value of ${label}`);
    this.note.value = edit?.note ?? note;
    this.preview.replaceChildren();
    this.marks = null;
    this.#place();
    this.#askForPreview();
  }

  #place() {
    const { card } = this.panel;
    const slot = card?.querySelector(".editor-slot");
    if (slot && this.form.parentElement !== slot) slot.append(this.form);
    this.form.hidden = !this.edit;
    this.form.querySelector(".primary").disabled = !this.panel.editable;
    for (const each of this.panel.cards) {
      const edit = this.edits.get(each.dataset.name);
      each.querySelector(".unsaved").hidden = !edit || this.#saving.has(edit);
      each.classList.toggle("editing", each === card && !this.form.hidden);
      each.classList.toggle("saving", this.#saving.has(edit));
    }
    this.dispatchEvent(new Event("change"));
  }

  #askForPreview() {
    const { edit } = this;
    this.#timers.forEach(clearTimeout);
    this.#asked += 1;
    this.#showError(this.#errors.get(this.panel.name));
    if (!edit || edit.kind === "note" || !this.panel.editable) return;
    if (edit.kind === "typed" && !edit.text.trim()) return this.preview.replaceChildren();
    // The delay also spares the request for an edit that is saved at once.
    this.#timers =
      edit.kind === "typed"
        ? [
            setTimeout(() => this.#showPreview(edit, { quick: "" }), PREVIEW_MS),
            setTimeout(() => this.#showPreview(edit), LOOK_UP_MS),
          ]
        : [setTimeout(() => this.#showPreview(edit))];
  }

  async #showPreview(edit, options = {}) {
    const asked = ++this.#asked;
    const { name } = this.panel;
    const answer = await request(`${this.client.url}/fields/${name}/preview`, {
      fields: { edit: JSON.stringify(edit), ...options },
    });
    if (asked !== this.#asked) return;
    this.preview.innerHTML = answer.body.preview ?? "";
    // Half-typed text is not yet a mistake, so its refusal waits for the pause.
    this.#showError(this.#errors.get(name) ?? ("quick" in options ? "" : answer.refusal));
    this.marks = answer.body.marks ?? null;
    this.dispatchEvent(new Event("change"));
    this.panel.card.scrollIntoView({ block: "nearest" });
  }

  #showError(text = "") {
    this.error.textContent = text;
    this.typed.setAttribute("aria-invalid", Boolean(text));
  }

  #rememberCaret() {
    const box = document.activeElement;
    this.#caret = [this.typed, this.note].includes(box) ? { box, range: [box.selectionStart, box.selectionEnd] } : null;
  }

  #returnToField() {
    this.#place();
    // A new scale applies to the saved value, which may have been read again.
    if (this.edit?.kind === "scaled") this.#askForPreview();
    this.#caret?.box.focus();
    this.#caret?.box.setSelectionRange(...this.#caret.range);
  }
}
