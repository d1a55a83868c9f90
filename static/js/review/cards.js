// What a card says of its value. A card is the element that stands for a field, a table's heading or a cell.

export function isFlagged(card) {
  return ["flagged", "disputed"].includes(card.dataset.state);
}

export function isTable(card) {
  return "rowCount" in card.dataset;
}

export function isCell(card) {
  return Boolean(card?.dataset.name.includes("."));
}

/** A formula field. Its `term` is the field to go to from it. */
export function isWorkedOut(card) {
  return Boolean(card) && "term" in card.dataset;
}

export function failsCheck(card) {
  return "fails" in card.dataset;
}

export function marksOf(card) {
  return card ? JSON.parse(card.dataset.marks) : [];
}

/** Of a yes/no or a choice field. */
export function isAnswer(card) {
  return "answer" in card.dataset;
}

export function isNumeric(card) {
  return "numeric" in card.dataset;
}
