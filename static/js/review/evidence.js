// Keeps the pages in step with the values: highlights for the selected one, and picks into its edit.

import { Picker } from "../viewer/picker.js";
import { showStatus } from "./status-line.js";
import { isAnswer, isNumeric, isTable, isWorkedOut, marksOf } from "./cards.js";

export class Evidence {
  #shown = "";

  constructor({ viewer, panel, editor, teaching, naming }) {
    Object.assign(this, { viewer, panel, editor });
    editor.addEventListener("change", () => this.#draw());
    panel.addEventListener("select", () => this.reveal());
    panel.addEventListener("rows", () => this.reveal());
    // While one of these is on, a pick is not for the selected value.
    const mode = () => [teaching, naming].find(({ isOn }) => isOn);
    this.picker = new Picker(viewer, {
      enabled: () => panel.editable && Boolean(mode() || (panel.card && !isTable(panel.card) && !isWorkedOut(panel.card))),
      purpose: () => String([panel.name, editor.typed.value]),
      wantsFigures: () => !mode() && isNumeric(panel.card),
      describe: ({ context }) => `Click to take ${context ? `“${context}”` : "this"} as ${panel.card.dataset.label}`,
      onPick: (pick) => (mode() ? mode().take(pick) : this.#picked(pick)),
      onHint: showStatus,
      onConfirm: () => !mode() && editor.edit?.kind === "picked" && editor.save(),
    });
  }

  reveal() {
    const marks = this.#marks();
    if (marks.length) this.viewer.reveal(marks);
  }

  /** Scrolls to the selected field or, if it has no place on the pages, to the first figure that has. */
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
    const { edit, marks } = this.editor;
    if (marks?.length) return marks;
    if (edit?.kind === "picked") return edit.picks.map((pick) => ({ ...pick, kind: "figure" }));
    const { card, table, grid } = this.panel;
    if (!table || card !== table) return marksOf(card);
    // A table's heading leads to its first figure, with as much of the rest as fits.
    return grid.cellsOf(table).flatMap((cell) => (isNumeric(cell) ? figuresOf(cell, "nearby") : []));
  }

  #draw() {
    const { viewer, panel, editor } = this;
    // While a save is under way, the highlight stays on the value being saved.
    if (panel.card?.classList.contains("saving")) return;
    const marks = this.#marks();
    const { card, table } = panel;
    const read = panel.cards.filter((each) => !isWorkedOut(each));
    const others = (table ? panel.grid.cellsOf(table) : read).filter((each) => each !== card && isNumeric(each));
    viewer.draw(
      "others",
      others.flatMap((each) => figuresOf(each, each.dataset.part ? "part" : "other")),
    );
    viewer.draw("evidence", marks);
    const shown = JSON.stringify([panel.name, marks[0]]);
    // Do not scroll while the reviewer is searching the pages for a value that has no evidence yet.
    const stayPut = editor.edit ? editor.edit.kind === "picked" || !editor.marks?.length : marks[0]?.kind === "nearby";
    if (shown !== this.#shown && !stayPut) this.reveal();
    this.#shown = shown;
  }

  #picked({ page, box, adding }) {
    const { edit } = this.editor;
    const terms = adding && edit?.kind === "picked" ? edit.picks : [];
    const without = terms.filter((term) => term.page !== page || String(term.box) !== String(box));
    const picks = without.length < terms.length ? without : [...terms, { page, box }];
    const answer = isAnswer(this.panel.card) && { text: edit?.text };
    if (picks.length) this.editor.propose({ kind: "picked", picks, ...answer });
    else this.editor.cancel();
    this.panel.focus();
  }
}

/** The card's figures, as marks of another kind. */
function figuresOf(card, kind) {
  return marksOf(card).flatMap((mark) => (mark.kind === "figure" ? { ...mark, kind } : []));
}
