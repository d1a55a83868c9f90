// Keeps the pages in step with the fields: highlights for the selected one, and picks into its draft.

import { Picker } from "../viewer/picker.js";
import { tell } from "./status-line.js";
import { isNumeric, marksOf } from "./panel.js";

export class Evidence {
  #shown = "";

  constructor({ viewer, panel, editor }) {
    Object.assign(this, { viewer, panel, editor });
    editor.addEventListener("change", () => this.#draw());
    panel.addEventListener("select", () => this.reveal());
    new Picker(viewer, {
      enabled: () => panel.editable && Boolean(panel.card),
      purpose: () => String([panel.name, editor.typed.value]),
      wantsFigures: () => isNumeric(panel.card),
      describe: ({ context }) => `Click to take ${context ? `“${context}”` : "this"} as ${panel.card.dataset.label}`,
      onPick: (pick) => this.#picked(pick),
      onHint: tell,
      onConfirm: () => editor.draft?.kind === "picked" && editor.save(),
    });
  }

  reveal() {
    const marks = this.#marks();
    if (marks.length) this.viewer.reveal(marks);
  }

  /** For a first field that has no place on the pages: the other figures are a better start than the cover. */
  revealAny() {
    const marks = [this.panel.card, ...this.panel.cards.filter(isNumeric)].map(marksOf).find(({ length }) => length);
    if (marks) this.viewer.reveal(marks);
  }

  /** The pictures of every field's page, flagged ones first. */
  get imageUrls() {
    const cards = this.panel.cards.sort((one, other) => ("flagged" in other.dataset) - ("flagged" in one.dataset));
    return [...new Set(cards.flatMap(marksOf).map(({ page }) => page))].map((page) => this.viewer.imageUrl(page));
  }

  #marks() {
    const { draft, marks } = this.editor;
    if (marks?.length) return marks;
    if (draft?.kind === "picked") return draft.picks.map((pick) => ({ ...pick, kind: "figure" }));
    return marksOf(this.panel.card);
  }

  #draw() {
    const { viewer, panel, editor } = this;
    // While a save is under way, the highlight stays on the value being saved.
    if (panel.card?.classList.contains("saving")) return;
    const marks = this.#marks();
    const others = panel.cards
      .filter((card) => card !== panel.card && isNumeric(card))
      .flatMap(marksOf)
      .filter(({ kind }) => kind === "figure");
    viewer.draw(
      "others",
      others.map((mark) => ({ ...mark, kind: "other" })),
    );
    viewer.draw("evidence", marks);
    const shown = JSON.stringify([panel.name, marks[0]]);
    // Whoever is hunting for a value that has no evidence yet keeps their place.
    const stayPut = editor.draft
      ? editor.draft.kind === "picked" || !editor.marks?.length
      : marks[0]?.kind === "nearby";
    if (shown !== this.#shown && !stayPut) this.reveal();
    this.#shown = shown;
  }

  #picked({ page, box, adding }) {
    const { draft } = this.editor;
    const terms = adding && draft?.kind === "picked" ? draft.picks : [];
    const without = terms.filter((term) => term.page !== page || String(term.box) !== String(box));
    const picks = without.length < terms.length ? without : [...terms, { page, box }];
    if (picks.length) this.editor.propose({ kind: "picked", picks });
    else this.editor.cancel();
    this.panel.focus();
  }
}
