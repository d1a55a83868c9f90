// What a key or a button can ask of a table, its rows and its columns.

import { isCell, isWorkedOut } from "./cards.js";
import { showStatus } from "./status-line.js";

const ROWS_TO_KEEP = [
  ["first", "the first review's rows"],
  ["second", "the second review's rows"],
  ["both", "the rows of both reviews"],
];

/** What a command does to the selected table, if its key must wait for Enter. */
export function tablePurposeOf(name, argument, { card, table }) {
  if (!table) return undefined;
  const row = card.closest("tr");
  const [, rows] = (card === table && "settles" in table.dataset && ROWS_TO_KEEP[argument - 1]) || [];
  return {
    addRow: row ? `add a row below ${row.dataset.label}` : "add a row at the end",
    removeRow: row ? `remove ${row.dataset.label} from the table` : undefined,
    acceptColumn: "accept every flagged cell of this column",
    acceptTable: `accept every flagged cell of ${table.dataset.label}`,
    choose: rows && `take ${rows}`,
  }[name];
}

export function tableCommands({ panel, editor, client, teaching, mapping }) {
  const write = (route, fields) => client.write(`tables/${panel.table.dataset.name}/${route}`, fields);
  const changeRows = (change) => write("change-rows", { change, cell: isCell(panel.card) ? panel.name : "" });

  async function addRow() {
    const { name } = panel;
    const typed = await panel.waitFor(changeRows("add"));
    if (typed && name !== panel.name && isCell(panel.card)) editor.typeOver(typed);
  }

  function removeRow() {
    editor.dropUnchanged();
    const unsaved = editor.unsaved.find((name) => name.startsWith(panel.name.replace(/[^.]*$/, "")));
    if (!unsaved) return panel.waitFor(changeRows("remove"));
    showStatus(`${editor.labelOf(unsaved)} has an unsaved edit. Save or cancel it, then remove the row.`, "warn");
  }

  function choose(number) {
    const [keep] = ("settles" in panel.table.dataset && ROWS_TO_KEEP[number - 1]) || [];
    return Boolean(keep) && write("settle", { keep });
  }

  return {
    addRow,
    removeRow,
    moveRow: changeRows,
    acceptColumn: () => write("accept-flagged", { column: panel.name.split(".")[2] }),
    acceptTable: () => write("accept-flagged"),
    choose,
    teach: () => teaching.start(),
    fillField: () => mapping.start(),
  };
}

/** These change no value, so they also work on a document that is read-only. */
export function gridMoves({ panel }) {
  const { grid } = panel;
  // Where the reviewer last was in each table, and among the fields.
  const lastIn = new Map();
  panel.addEventListener("select", () => lastIn.set(panel.table?.dataset.name ?? "", panel.name));

  function openTable(name) {
    panel.select(panel.cardOf(lastIn.get(name)) ?? (name ? panel.cardOf(name) : panel.cards[0]));
  }

  function stepTable(by) {
    const tabs = [...panel.element.querySelectorAll(".table-tabs button")].map(({ dataset }) => dataset.argument);
    if (!tabs.length) return false;
    openTable(tabs.at((tabs.indexOf(panel.table?.dataset.name ?? "") + by) % tabs.length));
  }

  function followLink() {
    const name = isWorkedOut(panel.card) ? panel.card.dataset.term : panel.linked;
    return Boolean(name) && panel.select(panel.placeOf(name));
  }

  function openRows(page) {
    const { table, card } = panel;
    panel.select(grid.cellAt(table, (page - 1) * grid.pageOf(table).dataset.size + 1, card.cellIndex ?? 0));
  }

  return {
    openTable,
    stepTable,
    across: (by) => panel.select(grid.beside(panel.card, by)),
    down: (by) => panel.select(grid.below(panel.table, panel.card, by)),
    openRows,
    followLink,
    goToTerm: (name) => panel.select(panel.cardOf(name)),
  };
}
