// The fields and the tables. The server draws them; this keeps track of which value is selected.
// It sends "select" when another is chosen, "leaving" and "drawn" round each redraw, and "rows" when its cells arrive.

import { parseHtml } from "../http.js";
import { failsCheck, isCell, isFlagged, isTable } from "./cards.js";
import { showStatus } from "./status-line.js";

export class Panel extends EventTarget {
  name = null;
  /** True while the selection waits for the server. */
  isLoading = false;
  typedAhead = "";
  #html = this.element.outerHTML;
  #selections = 0;
  #preloading = Promise.resolve();

  constructor(grid, edits) {
    super();
    Object.assign(this, { grid, edits });
  }

  get element() {
    return document.getElementById("panel");
  }

  get version() {
    return Number(this.element.dataset.version);
  }

  /** The last version that did more than follow memory. */
  get editedVersion() {
    return Number(this.element.dataset.editedVersion);
  }

  /** The field to open on: one that changed after somebody had seen it, or else one with a problem of its own. */
  get mostPressing() {
    const cards = this.#stops();
    const own = cards.filter((card) => isFlagged(card) && !("routine" in card.dataset));
    const changed = cards.find((card) => "secondLook" in card.dataset);
    return changed ?? own.find(failsCheck) ?? own[0] ?? this.nextObjection() ?? cards[0];
  }

  /** The fields and tables that Errata has changed or flagged since that version. */
  movedSince(version) {
    return this.cards.filter((card) => Number(card.dataset.movedIn) > version);
  }

  get editable() {
    return "editable" in this.element.dataset;
  }

  /** Those of the fields and the tables. */
  get cards() {
    return [...this.element.querySelectorAll(".field-card")];
  }

  get card() {
    return this.cardOf(this.name);
  }

  get tables() {
    return this.cards.filter(isTable);
  }

  /** The card of the table that the selection is in, if it is in one. */
  get table() {
    const owner = this.ownerOf(this.name);
    return owner && isTable(owner) ? owner : undefined;
  }

  /** Where the selected value's reasons and editor are shown. */
  get details() {
    return isCell(this.card) ? this.grid.details.element : this.card;
  }

  /** The name of the cell that prints the selected field's figure, or of the field that the selected cell prints. */
  get linked() {
    return this.card?.dataset.link ?? this.cards.find(({ dataset }) => dataset.link === this.name)?.dataset.name;
  }

  /** A cell has a card only while its page of rows is loaded. */
  cardOf(name) {
    return this.cards.find((card) => card.dataset.name === name) ?? this.grid.cellOf(name);
  }

  /** A cell's table, or else the value's own card. */
  ownerOf(name) {
    return this.cards.find((card) => card.dataset.name === name?.split(".")[0]);
  }

  /** What `select` needs to go to a value, whether or not it is loaded. */
  placeOf(name) {
    const owner = this.ownerOf(name);
    if (!owner || this.cardOf(name)) return this.cardOf(name);
    return isTable(owner) ? { table: owner, query: { cell: name }, find: () => this.#cellOrGone(name) } : undefined;
  }

  /** Takes a card, or a place on a page of rows that must be fetched first: `{table, query, find()}`. */
  select(card) {
    if (!card) return;
    this.#selections += 1;
    this.isLoading = !(card instanceof Element);
    if (this.isLoading) return this.#selectOnceLoaded(card);
    this.name = card.dataset.name;
    this.#expand();
    this.focus();
    this.dispatchEvent(new Event("select"));
    this.reveal();
    this.#loadTables();
  }

  /** For a write whose answer moves the selection. Resolves to what was typed meanwhile. */
  async waitFor(write) {
    [this.isLoading, this.typedAhead] = [true, ""];
    await write;
    this.isLoading = false;
    return this.typedAhead;
  }

  reveal() {
    if (isCell(this.card)) this.grid.reveal(this.card);
    else this.card?.scrollIntoView({ block: "nearest" });
  }

  /** Down the fields, and then through each table: its heading, and its rows. */
  step(by) {
    const { card, cards, table, grid } = this;
    const beside = cards[cards.indexOf(table ?? card) + by];
    if (isCell(card)) return this.select(grid.below(table, card, by) ?? (by < 0 ? table : beside));
    this.select((table && by > 0 && grid.cellAt(table, 1, 0)) || beside);
  }

  nextFlagged() {
    return this.#following().find(isFlagged);
  }

  /** Once no flag is left, what still stands in the way of approval is a failed check. */
  nextObjection() {
    return this.nextFlagged() ?? this.#following().find(failsCheck);
  }

  focus() {
    const line = isCell(this.card) ? this.card : this.card?.querySelector(".field-line");
    if (line) line.focus({ preventScroll: true });
    else document.activeElement.blur();
  }

  /** Shows a reply. Its `grid` says what one write changed there; after anything else, the rows are fetched again. */
  async follow({ panel: html, version, grid: changes }) {
    const isKnown = version === this.version || (changes && version === this.version + 1);
    await this.#redrawWith(html, isKnown ? (changes ?? { outdated: [] }) : {});
  }

  /** Back to what the server last sent. */
  revert() {
    for (const { dataset } of this.grid.cells) dataset.state = dataset.sentState ?? dataset.state;
    return this.#redrawWith(this.#html, { outdated: [] });
  }

  /** `outdated` names the tables to fetch again. By default that is all of them. */
  async #redrawWith(html, { outdated, row, details }) {
    const pages = await this.grid.fetchAgain(outdated, () => this.name);
    this.#html = html;
    const old = this.element;
    const { scrollTop } = old.querySelector("#field-scroller");
    const hadFocus = old.contains(document.activeElement);
    this.dispatchEvent(new Event("leaving"));
    this.grid.rememberScroll();
    old.replaceWith(parseHtml(html));
    htmx.process(this.element);
    this.grid.update({ pages, row, details });
    const { name } = this;
    this.name = ((name && this.#cellOrGone(name)) ?? this.ownerOf(name) ?? this.cards[0])?.dataset.name;
    this.#expand();
    if (hadFocus) this.focus();
    this.dispatchEvent(new Event("drawn"));
    this.element.querySelector("#field-scroller").scrollTop = scrollTop;
    if (name && name !== this.name && this.table) this.dispatchEvent(new Event("select"));
    this.reveal();
    this.#loadTables();
  }

  /** The edit of a cell whose row has gone still needs a card, to be seen and cancelled. */
  #cellOrGone(name) {
    const edit = this.edits.get(name);
    const isGone = edit && !this.cardOf(name) && this.ownerOf(name) && this.grid.pageOf(this.ownerOf(name));
    return isGone ? this.grid.details.standIn(name, edit.label) : this.cardOf(name);
  }

  /** Fetches the first rows of each table that has none loaded, so that no key has to wait for them. */
  #loadTables() {
    this.#preloading = this.#preloading.then(async () => {
      for (const table of new Set([this.table, ...this.tables].filter(Boolean))) {
        if (this.grid.pageOf(table) || !(await this.#load(table, {}))) continue;
        if (table.dataset.name !== this.table?.dataset.name) continue;
        this.#expand();
        this.dispatchEvent(new Event("rows"));
      }
    });
  }

  async #selectOnceLoaded({ table, query, find }) {
    const selections = this.#selections;
    const isLoaded = await this.#load(table, query, () => selections === this.#selections);
    if (selections !== this.#selections) return;
    this.select((isLoaded && find()) || this.cardOf(table.dataset.name) || this.card);
  }

  /** Rows that a write has overtaken are asked for again. */
  async #load(table, query, isWanted = () => !this.grid.pageOf(table)) {
    const { page, refusal } = await this.grid.fetch(table.dataset.name, query);
    if (!isWanted()) return false;
    if (!page) return showStatus(refusal, "warn");
    if (Number(page.dataset.version) < this.version) return this.#load(table, query, isWanted);
    this.grid.install(page);
    return true;
  }

  /** Every card in order, with a place for each page of rows that is not loaded and has a flag or a failed check. */
  #stops() {
    const stopsIn = (table) => this.grid.stops(table, { flagged: isFlagged, failing: failsCheck });
    return this.cards.flatMap((card) => (isTable(card) ? [card, ...stopsIn(card)] : card));
  }

  /** Those after the selected one, going round the end of the list. */
  #following() {
    const cards = this.#stops();
    const after = cards.indexOf(this.card) + 1;
    return [...cards.slice(after), ...cards.slice(0, after)];
  }

  #expand() {
    for (const card of this.cards) {
      const selected = card.dataset.name === this.name;
      const line = card.querySelector(".field-line");
      card.classList.toggle("selected", selected);
      card.querySelector(".field-about").hidden = !selected;
      line.setAttribute("aria-expanded", selected);
      line.tabIndex = selected ? 0 : -1;
    }
    this.grid.show(this.element, this.table, this.card);
  }
}
