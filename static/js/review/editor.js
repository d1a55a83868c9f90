// The selected field's draft: showing it, echoing what it would save, and saving it.
// It sends "change" whenever a draft or its echo changes.

import { request } from "../http.js";
import { showBanner } from "../messages.js";
import { isNumeric } from "./panel.js";

const ECHO_MS = 70;
// Looking for a typed value through the whole document waits for a pause in the typing.
const LOOK_UP_MS = 450;
const EXAMPLES = { date: "31 Dec 2024", text: "The text as printed", percent: "0.45", per_share: "2.15 or (0.40)" };
const CONFLICT =
  "This document was changed elsewhere, so your edit was not saved. The value above stands. Save again to replace it.";

export class Editor extends EventTarget {
  /** Where the draft stands on the page, once that is known. */
  marks = null;
  #saving = new Set();
  #errors = new Map();
  #timers = [];
  #asked = 0;
  #caret = null;
  #opened = null;

  constructor({ panel, drafts, session }) {
    super();
    Object.assign(this, { panel, drafts, session });
    this.form = document.getElementById("editor");
    [this.typed, this.note, this.echo, this.error] = ["typed", "note", "echo", "editor-error"].map((id) =>
      document.getElementById(id),
    );
    this.typed.addEventListener("input", () => this.#typedMore());
    this.note.addEventListener("input", () => this.#keep({ ...this.draft, note: this.note.value }));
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

  /** A draft that is on its way to the server is no longer being edited. */
  get draft() {
    const draft = this.drafts.get(this.panel.name);
    return this.#saving.has(draft) ? undefined : draft;
  }

  get unsaved() {
    return this.drafts.names.filter((name) => this.panel.cardOf(name) && !this.#saving.has(this.drafts.get(name)));
  }

  /** Makes this the field's draft, keeping any note, and shows what it would save. */
  propose(draft) {
    this.#keep({ note: this.draft?.note, ...draft });
    this.#load();
  }

  /** Starts from the draft's value, if there is one, so that a number misread in a scan can be taken and mended. */
  startTyping() {
    const { text, shown } = this.echo.querySelector("[data-shown]")?.dataset ?? this.panel.card.dataset;
    // 12.345 could be read as thousands, so it gains a nought.
    const start = isNumeric(this.panel.card) ? shown.replace(/\.\d{3}(?!\d)/, "$&0") : shown;
    if (this.draft?.kind !== "typed") this.#open({ kind: "typed", text: text === undefined ? "" : start });
    this.typed.focus();
    this.typed.select();
  }

  startNote() {
    if (!this.draft) this.#open({ kind: "note", note: this.panel.card.dataset.note });
    this.note.focus();
  }

  cancel() {
    this.#keep(null);
    this.#load();
    this.panel.focus();
  }

  save(changes = {}) {
    if (!this.draft || !this.panel.editable) return;
    const { name } = this.panel;
    const draft = { ...this.draft, ...changes };
    this.#keep(draft);
    this.#saving.add(draft);
    this.#load();
    this.panel.focus();
    this.session.send(`fields/${name}/save`, { draft: JSON.stringify(draft) }, (answer) =>
      this.#answered(name, draft, answer),
    );
  }

  #open(draft) {
    const isFirst = !this.draft;
    this.propose(draft);
    this.#opened = isFirst ? { name: this.panel.name, draft: this.draft } : null;
  }

  /** An editor that was opened and left without a change holds nothing worth keeping. */
  #dropUnchanged() {
    const { name, draft } = this.#opened ?? {};
    if (draft && name !== this.panel.name && this.drafts.get(name) === draft) this.drafts.set(name, null);
  }

  #answered(name, draft, answer) {
    this.#saving.delete(draft);
    if (answer.ok) {
      if (this.drafts.get(name) === draft) this.drafts.set(name, null);
      return;
    }
    this.#errors.set(name, answer.body.stale ? CONFLICT : answer.refusal);
    if (![409, 422].includes(answer.status) && !answer.calledOff)
      showBanner(`${answer.refusal} Your edit is kept in this browser.`);
    // Back to the field, unless another one is being edited by now.
    if (!answer.calledOff && !this.draft) this.panel.select(this.panel.cardOf(name));
    if (name !== this.panel.name) return this.#place();
    this.#load();
    if (draft.kind === "typed") this.typed.focus();
  }

  #keep(draft) {
    this.drafts.set(this.panel.name, draft);
    this.#errors.delete(this.panel.name);
  }

  #typedMore() {
    this.#keep({ kind: "typed", text: this.typed.value, note: this.draft?.note });
    this.#askForEcho();
  }

  #load() {
    const { draft } = this;
    const { label, type, note } = this.panel.card.dataset;
    this.typed.hidden = draft?.kind !== "typed";
    this.typed.value = draft?.kind === "typed" ? draft.text : "";
    this.typed.placeholder = EXAMPLES[type] ?? "1,234.5 or (12) or 1.2bn";
    this.typed.setAttribute("aria-label", `New value of ${label}`);
    this.note.value = draft?.note ?? note;
    this.echo.replaceChildren();
    this.marks = null;
    this.#place();
    this.#askForEcho();
  }

  #place() {
    const { card } = this.panel;
    const slot = card?.querySelector(".editor-slot");
    if (slot && this.form.parentElement !== slot) slot.append(this.form);
    this.form.hidden = !this.draft;
    this.form.querySelector(".primary").disabled = !this.panel.editable;
    for (const each of this.panel.cards) {
      const draft = this.drafts.get(each.dataset.name);
      each.querySelector(".unsaved").hidden = !draft || this.#saving.has(draft);
      each.classList.toggle("editing", each === card && !this.form.hidden);
      each.classList.toggle("saving", this.#saving.has(draft));
    }
    this.dispatchEvent(new Event("change"));
  }

  #askForEcho() {
    const { draft } = this;
    this.#timers.forEach(clearTimeout);
    this.#asked += 1;
    this.#showError(this.#errors.get(this.panel.name));
    if (!draft || draft.kind === "note" || !this.panel.editable) return;
    if (draft.kind === "typed" && !draft.text.trim()) return this.echo.replaceChildren();
    // The delay also spares the request for a draft that is saved at once.
    this.#timers =
      draft.kind === "typed"
        ? [
            setTimeout(() => this.#showEcho(draft, { quick: "" }), ECHO_MS),
            setTimeout(() => this.#showEcho(draft), LOOK_UP_MS),
          ]
        : [setTimeout(() => this.#showEcho(draft))];
  }

  async #showEcho(draft, options = {}) {
    const asked = ++this.#asked;
    const { name } = this.panel;
    const answer = await request(`${this.session.url}/fields/${name}/preview`, {
      fields: { draft: JSON.stringify(draft), ...options },
    });
    if (asked !== this.#asked) return;
    this.echo.innerHTML = answer.body.echo ?? "";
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
    this.#caret?.box.focus();
    this.#caret?.box.setSelectionRange(...this.#caret.range);
  }
}
