// The edit of the selected field or cell: showing it, previewing what it would save, and saving it.
// It sends "change" whenever an edit or its preview changes.

import { request } from "../http.js";
import { showBanner } from "../messages.js";
import { Conflicts, isGone, noteFor, standingOf } from "./conflicts.js";
import { isNumeric } from "./cards.js";

const PREVIEW_MS = 70;
// Looking for a typed value through the whole document waits for a pause in the typing.
const LOOK_UP_MS = 450;
const STALE = "This document was changed elsewhere, so your edit was not saved. Save it again.";

export class Editor extends EventTarget {
  /** Where the edit stands on the page, once that is known. */
  marks = null;
  #saving = new Set();
  #errors = new Map();
  #conflicts = new Conflicts();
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
      if (this.#opened?.name !== panel.name) this.#forgetOpened();
      this.#load();
    });
    panel.addEventListener("rows", () => this.#place());
    panel.addEventListener("leaving", () => this.#rememberCaret());
    panel.addEventListener("drawn", () => this.#returnToField());
  }

  /** An edit that is on its way to the server is no longer being edited. */
  get edit() {
    const edit = this.edits.get(this.panel.name);
    return this.#saving.has(edit) ? undefined : edit;
  }

  get unsaved() {
    return this.edits.names.filter((name) => this.panel.ownerOf(name) && !this.#saving.has(this.edits.get(name)));
  }

  /** For a value that has an edit. A cell's may be on a page of rows that is not loaded. */
  labelOf(name) {
    return this.panel.cardOf(name)?.dataset.label ?? this.edits.get(name).label;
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
    if (isGone(this.panel.card) && !this.edit) return this.panel.select(this.panel.table);
    this.#load();
    this.panel.focus();
  }

  /** Forgets an edit that was opened and never changed. */
  dropUnchanged() {
    if (this.#forgetOpened()) this.#load();
  }

  /** Returns whether the edit was sent. */
  save(changes = {}) {
    if (!this.edit || !this.panel.editable) return false;
    const { name, card } = this.panel;
    if (!this.#conflicts.allow(this.edit, card)) {
      this.#conflicts.report(this.edit, card);
      this.#showError();
      return false;
    }
    this.#keep({ ...this.edit, ...changes, note: noteFor(this.edit, card) });
    const { edit } = this;
    this.#saving.add(edit);
    this.#load();
    this.panel.focus();
    const [route, fields] =
      edit.kind === "unchecked" ? ["unchecked", { unchecked: edit.unchecked }] : ["save", { edit: JSON.stringify(edit) }];
    this.client.send(`fields/${name}/${route}`, fields, (answer) => this.#answered(name, edit, answer));
    return true;
  }

  #open(edit) {
    const isFirst = !this.edit;
    this.propose(edit);
    this.#opened = isFirst ? { name: this.panel.name, edit: this.edit } : null;
  }

  #forgetOpened() {
    const { name, edit } = this.#opened ?? {};
    const isUnchanged = edit && this.edits.get(name) === edit;
    if (isUnchanged) this.edits.set(name, null);
    return isUnchanged;
  }

  #answered(name, edit, answer) {
    this.#saving.delete(edit);
    if (answer.ok) {
      if (this.edits.get(name) === edit) this.edits.set(name, null);
      // An edit that was begun meanwhile starts from what has just been saved.
      else this.#whenDrawn(name, (card) => this.edits.restart(name, standingOf(card)));
      return;
    }
    if (answer.body.stale) this.#whenDrawn(name, (card) => this.#conflicts.report(edit, card));
    this.#errors.set(name, answer.body.stale ? STALE : answer.refusal);
    if (![409, 422].includes(answer.status) && !answer.cancelled)
      showBanner(`${answer.refusal} Your edit is kept in this browser.`);
    // Back to the field, unless another one is being edited by now.
    if (!answer.cancelled && !this.edit) this.panel.select(this.panel.placeOf(name));
    if (name !== this.panel.name) return this.#place();
    this.#load();
    if (edit.kind === "typed") this.typed.focus();
  }

  #whenDrawn(name, action) {
    const drawn = () => {
      if (this.panel.cardOf(name) && this.edits.get(name)) action(this.panel.cardOf(name));
      this.#showError();
    };
    this.panel.addEventListener("drawn", drawn, { once: true });
  }

  #keep(edit) {
    const { name, card } = this.panel;
    const { from } = this.edits.get(name) ?? { from: standingOf(card) };
    this.edits.set(name, edit && { ...edit, from, label: card.dataset.label });
    this.#errors.delete(name);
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
    this.note.value = (edit && noteFor(edit, this.panel.card)) ?? note;
    this.note.hidden = edit?.kind === "unchecked";
    this.preview.textContent = this.note.hidden ? `${edit.unchecked ? "Marks" : "No longer marks"} it as unchecked` : "";
    this.marks = null;
    this.#place();
    this.#askForPreview();
  }

  #place() {
    const { cards, details, grid } = this.panel;
    const slot = details?.querySelector(".editor-slot");
    if (slot && this.form.parentElement !== slot) slot.append(this.form);
    this.form.hidden = !this.edit;
    this.form.querySelector(".primary").disabled = !this.panel.editable;
    const { unsaved } = this;
    for (const each of cards)
      each.querySelector(".unsaved").hidden = !unsaved.some((name) => name.split(".")[0] === each.dataset.name);
    for (const each of [...cards, ...grid.cells]) {
      each.classList.toggle("has-edit", unsaved.includes(each.dataset.name));
      each.classList.toggle("saving", this.#saving.has(this.edits.get(each.dataset.name)));
    }
    for (const each of [...cards, grid.details.element])
      each.classList.toggle("editing", each === details && !this.form.hidden);
    this.dispatchEvent(new Event("change"));
  }

  #askForPreview() {
    const { edit } = this;
    this.#timers.forEach(clearTimeout);
    this.#asked += 1;
    this.#showError();
    if (!edit || ["note", "unchecked"].includes(edit.kind) || !this.panel.editable) return;
    if (isGone(this.panel.card)) return;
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
    this.#showError("quick" in options ? "" : answer.refusal);
    this.marks = answer.body.marks ?? null;
    this.dispatchEvent(new Event("change"));
    this.panel.reveal();
  }

  #showError(refusal = "") {
    const { name, card } = this.panel;
    const conflict = this.edit && this.#conflicts.describe(this.edit, card);
    const text = conflict ? `${conflict} ${refusal}`.trim() : (this.#errors.get(name) ?? refusal);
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
    if (this.edit?.kind === "scaled" || (this.edit && !this.preview.textContent)) this.#askForPreview();
    else if (this.edit && this.#conflicts.describe(this.edit, this.panel.card)) this.#showError();
    this.#caret?.box.focus();
    this.#caret?.box.setSelectionRange(...this.#caret.range);
  }
}
