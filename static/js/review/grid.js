// The cells of every table. The server draws them, a page of rows at a time, and one page of each table is kept.
// A `table` here is its heading's card, and a place is what `Panel.select` takes for a cell that is not loaded.

import { parseHtml, request } from "../http.js";
import { CellDetails } from "./cell-details.js";

const LEAD_PIXELS = 26;

export class Grid {
  element = document.getElementById("grid");
  #pages = document.getElementById("grid-pages");
  #installs = 0;

  constructor(url, isClaimed) {
    this.url = url;
    this.details = new CellDetails(url, isClaimed);
  }

  get cells() {
    return [...this.#pages.querySelectorAll(".cell")];
  }

  pageOf(table) {
    return this.#pageNamed(table.dataset.name);
  }

  cellsOf(table) {
    return [...(this.pageOf(table)?.querySelectorAll(".cell") ?? [])];
  }

  cellOf(name) {
    return (name && this.element.querySelector(`[data-name="${CSS.escape(name)}"]`)) || undefined;
  }

  /** Rows count from 1 through the whole table, and columns from 0. */
  cellAt(table, row, column) {
    if (row < 1 || row > Number(table.dataset.rowCount)) return undefined;
    const find = () => {
      const page = this.pageOf(table);
      return page && rowsOf(page)[row - page.dataset.firstRow]?.cells[column];
    };
    return find() ?? { table, query: { page: Math.ceil(row / (this.pageOf(table)?.dataset.size ?? Infinity)) }, find };
  }

  /** The cell that many rows down, or the last one there is that way. Undefined if this is that one. */
  below(table, cell, by) {
    if (!cell.matches(".cell")) return undefined;
    const from = Number(cell.parentElement.dataset.position);
    const to = Math.min(Math.max(from + by, 1), Number(table.dataset.rowCount));
    return to === from ? undefined : this.cellAt(table, to, cell.cellIndex);
  }

  beside(cell, by) {
    const { cells = [] } = cell.parentElement;
    return cells[Math.min(Math.max(cell.cellIndex + by, 0), cells.length - 1)];
  }

  /** The loaded cells, between places for the other pages that have a cell which one of the two tests holds for. */
  stops(table, { flagged, failing }) {
    const placesFor = (numbers, dataset, test) =>
      (numbers.match(/\d+/g) ?? []).map((number) => {
        const find = () => this.#withFailures(table).find(test);
        return { table, query: { page: Number(number) }, find, dataset };
      });
    const places = [
      ...placesFor(table.dataset.flaggedPages, { state: "flagged" }, flagged),
      ...placesFor(table.dataset.failingPages, { fails: "" }, failing),
    ];
    const loaded = Number(this.pageOf(table)?.dataset.number ?? 0);
    const on = (side) => places.filter(({ query }) => Math.sign(query.page - loaded) === side);
    return [...on(-1), ...this.#withFailures(table), ...on(1)];
  }

  /** Resolves to the `page`, or to a `refusal`. */
  async fetch(name, query) {
    const { ok, body, refusal } = await request(`${this.url}/tables/${name}/rows?${new URLSearchParams(query)}`);
    return { page: ok && parseHtml(body).firstElementChild, refusal };
  }

  /** Resolves to each table's name and the same page, or the one that the `selected()` cell has moved to. */
  async fetchAgain(names, selected) {
    const installs = this.#installs;
    const again = async (name) => {
      const cell = selected()?.startsWith(`${name}.`) ? selected() : "";
      return [name, (await this.fetch(name, { page: this.#pageNamed(name)?.dataset.number ?? 1, cell })).page];
    };
    const loaded = [...this.#pages.children].map(({ dataset }) => dataset.table);
    const pages = await Promise.all((names ?? loaded).map(again));
    // The reviewer may have gone on to another page meanwhile.
    return installs === this.#installs ? pages : this.fetchAgain(names, selected);
  }

  install(page) {
    const old = this.#pageNamed(page.dataset.table);
    if (old?.dataset.number === page.dataset.number) page.scrolledTo = old.scrolledTo;
    old?.remove();
    this.#installs += 1;
    page.hidden = true;
    this.#pages.append(page);
    rowsOf(page).forEach((row, index) => label(row, Number(page.dataset.firstRow) + index));
  }

  /** An old page goes even if its new one did not come, so that no outdated value is accepted. */
  update({ pages, row, details }) {
    for (const [name, page] of pages) page ? this.install(page) : this.#pageNamed(name)?.remove();
    this.details.reset(details);
    if (!row) return;
    const drawn = parseHtml(row).firstElementChild;
    const old = this.cellOf(drawn.cells[0].dataset.name)?.closest("tr");
    old?.replaceWith(drawn);
    if (old) label(drawn, old.dataset.position);
  }

  /** Notes how far the page in view is scrolled, which it forgets when it is hidden or leaves the document. */
  rememberScroll() {
    const scroller = this.#pages.querySelector(".grid-page:not([hidden]) .grid-scroller");
    if (scroller?.offsetParent) scroller.parentElement.scrolledTo = [scroller.scrollLeft, scroller.scrollTop];
  }

  /** Turns the `panel` to a table, with `card` selected, or to the fields if there is no table. */
  show(panel, table, card) {
    const view = panel.querySelector("#table-view");
    document.documentElement.toggleAttribute("data-wide-table", Boolean(table) && "wide" in table.dataset);
    if (!view) return;
    this.rememberScroll();
    if (this.element.parentElement !== view) view.append(this.element);
    view.hidden = this.element.hidden = !table;
    panel.querySelector("#field-scroller").hidden = Boolean(table);
    for (const each of view.querySelectorAll(".table-card")) each.hidden = each !== table;
    for (const tab of panel.querySelectorAll(".table-tabs button"))
      tab.setAttribute("aria-current", tab.dataset.argument === (table?.dataset.name ?? ""));
    panel.querySelector('.table-tabs [aria-current="true"]')?.scrollIntoView({ block: "nearest", inline: "nearest" });
    const page = table && this.pageOf(table);
    for (const each of this.#pages.children) each.hidden = each !== page;
    this.details.show(table && card !== table ? card : null);
    if (!page?.querySelector("table")) return;
    this.#mark(table, card);
    stickKeys(page);
    page.firstElementChild.scrollTo(...(page.scrolledTo ?? [0, 0]));
  }

  /** Keeps it clear of the headings and the key's columns, with a row to spare above and below. */
  reveal(cell) {
    const scroller = cell.closest(".grid-scroller");
    if (!scroller) return;
    const keys = cell.matches(".key") ? [] : [...cell.parentElement.querySelectorAll(".key")];
    const left = keys.reduce((width, key) => width + key.offsetWidth, 0);
    const top = scroller.querySelector("thead").offsetHeight + LEAD_PIXELS;
    scroller.style.scrollPadding = `${top}px 0 ${LEAD_PIXELS}px ${left}px`;
    cell.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (cell.matches(".key")) scroller.scrollLeft = 0;
  }

  #pageNamed(name) {
    return [...this.#pages.children].find(({ dataset }) => dataset.table === name);
  }

  /** The heading lists the cells that fail a check, because saving one value can change that for any other. */
  #withFailures(table) {
    const failing = new Set(table.dataset.failingCells.split(" "));
    const cells = this.cellsOf(table);
    for (const cell of cells) cell.toggleAttribute("data-fails", failing.has(cell.dataset.name));
    return cells;
  }

  /** The selection and, if it is a total, the lines that add up to it. Tab leads to the selected cell or the first. */
  #mark(table, card) {
    const parts = "numeric" in card.dataset ? (card.parentElement.dataset.parts ?? "") : "";
    const signs = new Map(parts.split(" ").map((part) => part.split(":")));
    this.#withFailures(table).forEach((cell, index) => {
      const sign = cell.cellIndex === card.cellIndex && signs.get(cell.parentElement.dataset.row);
      if (sign) cell.dataset.part = sign < 0 ? "−" : "+";
      else delete cell.dataset.part;
      const ariaSelected = String(cell === card);
      const tabIndex = cell === card || (!index && !card.matches(".cell")) ? 0 : -1;
      if (cell.ariaSelected !== ariaSelected || cell.tabIndex !== tabIndex)
        Object.assign(cell, { ariaSelected, tabIndex });
    });
  }
}

function rowsOf(page) {
  return [...page.querySelectorAll("tr[data-row]")];
}

/** A cell is called by its column and its row, as in "Amount of Inventories". A repeated name takes less room. */
function label(row, position) {
  const headings = row.closest("table").tHead.rows[0].cells;
  const names = [...row.querySelectorAll(".key[data-text]")].map(({ dataset }) => dataset.shown);
  row.dataset.position = position;
  row.dataset.label = names.join(" · ") || `row ${position}`;
  const [first, above] = [row.cells[0], row.previousElementSibling?.cells[0]];
  first.classList.toggle("repeated", names.length > 1 && first.dataset.text === above?.dataset.text);
  for (const cell of row.cells) {
    const isKey = cell.matches(".key");
    cell.dataset.label = `${headings[cell.cellIndex].textContent} of ${isKey ? `row ${position}` : row.dataset.label}`;
  }
}

/** The first key column sticks to the edge, and the second to the first. More would leave no room for the figures. */
function stickKeys(page) {
  page.style.setProperty("--first-key-width", `${page.querySelector("th").getBoundingClientRect().width}px`);
}
