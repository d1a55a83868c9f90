// An edit remembers what its field held when it began, as `from`. If the field has changed since, saving the edit
// would replace something that its author has not seen.

const DOUBLE_PRESS_MS = 500;
const GONE =
  "This row was removed after you began this edit. Enter the value in another row if it is needed, then cancel it here.";

/** An edit may replace a change only after a refused save has reported that very change. */
export class Conflicts {
  #reported = new WeakMap();

  report(edit, card) {
    this.#reported.set(edit.from, { changes: changesUnder(edit, card), at: performance.now() });
  }

  /** The second half of a double press is no answer to a report. */
  allow(edit, card) {
    if (isGone(card)) return false;
    const report = this.#reportOn(edit, card);
    return !changesUnder(edit, card) || (report && performance.now() - report.at > DOUBLE_PRESS_MS);
  }

  describe(edit, card) {
    if (isGone(card)) return GONE;
    const changes = changesUnder(edit, card);
    const advice = " Your edit was not saved. Save it again to replace that, or cancel it.";
    return changes && this.#reportOn(edit, card) ? changes + advice : changes;
  }

  #reportOn(edit, card) {
    const report = this.#reported.get(edit.from);
    return report?.changes === changesUnder(edit, card) ? report : null;
  }
}

export function isGone({ dataset }) {
  return dataset.state === "gone";
}

export function standingOf({ dataset }) {
  return { text: dataset.text ?? null, note: dataset.note, unchecked: dataset.state === "unchecked" };
}

/** What has changed under the edit, in words. Empty if nothing has. */
function changesUnder({ from }, card) {
  const now = standingOf(card);
  const changes = [
    now.text !== from.text && `its value is now ${card.dataset.shown}`,
    now.note !== from.note && (now.note ? `its note is now “${now.note}”` : "its note was removed"),
    now.unchecked && !from.unchecked && "it is now marked as unchecked",
  ].filter(Boolean);
  if (!changes.length) return "";
  return `${card.dataset.label} was changed elsewhere since you began this edit: ${changes.join(", and ")}.`;
}

/** The note to save with the edit. One that came with the value being replaced does not explain the new value. */
export function noteFor({ from, note }, card) {
  return note ?? (from.text !== standingOf(card).text ? from.note : undefined);
}
