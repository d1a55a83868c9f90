// Everything that a key or a button can ask for, by name.

import { openDialog } from "./dialogs.js";
import { mayLeave } from "./leaving.js";
import { showStatus } from "./status-line.js";
import { isAnswer, isCell, isFlagged, isNumeric, isTable, isWorkedOut } from "./cards.js";
import { tablePurposeOf } from "./table-commands.js";

/** What a command does, if its letter must wait for Enter. */
export function purposeOf([name, argument], { panel, editor, mayReview }) {
  if (name === "skip") return mayReview && "open the next document";
  if (!panel.editable) return null;
  const { label, state } = panel.card?.dataset ?? {};
  const onField = panel.card && {
    blank: `mark ${label} as not reported`,
    flip: `flip the sign of ${label}`,
    uncheck: state === "unchecked" ? `take the unchecked mark off ${label}` : `mark ${label} as unchecked`,
    sameFix: `give the ${isCell(panel.card) ? "column's other cells" : "table's other values"} the same fix`,
    match: panel.linked && `give the linked ${isCell(panel.card) ? "field" : "cell"} this value`,
    scale: isSavedBeforeScaling(editor.edit) && isNumeric(panel.card) && "save this edit and change its scale",
    // Many a text starts with C.
    note: !editor.edit && !isNumeric(panel.card) && `write a note on ${label}`,
  };
  const onDocument = {
    undo: "undo",
    reject: "reject this document",
    escalate: "ask an admin",
    identify: "correct the type or issuer",
    keepAsOther: "confirm that it has no known type",
  };
  return tablePurposeOf(name, argument, panel) ?? { ...(appliesTo(panel.card, name) && onField), ...onDocument }[name];
}

/** A table's heading has no value of its own to correct, and nor has a formula. */
export function appliesTo(card, name) {
  if (isWorkedOut(card)) return ["confirm", "sameFix"].includes(name);
  return Boolean(card) && (!isTable(card) || ["confirm", "note", "uncheck"].includes(name));
}

function isSavedBeforeScaling(edit) {
  return edit && !["note", "scaled", "picked"].includes(edit.kind);
}

export function fieldCommands({ panel, editor, client }) {
  const label = () => panel.card.dataset.label;

  function saveAtOnce(edit) {
    editor.propose(edit);
    editor.save();
  }

  function confirm() {
    if (editor.edit) return editor.save();
    const { card, name } = panel;
    if (isWorkedOut(card)) return card.dataset.state === "waiting" ? panel.select(panel.nextFlagged()) : panel.step(1);
    const wasOpen = isFlagged(card);
    if (!["accepted", "corrected", "unchecked"].includes(card.dataset.state)) {
      Object.assign(card.dataset, { sentState: card.dataset.state, state: "accepted" });
      if (!card.classList.contains("saving")) client.write(`fields/${name}/accept`);
    }
    // From a flagged field, go to the next flagged one. From any other, go to the next in the list.
    const next = (wasOpen || "flagged" in card.dataset) && panel.nextFlagged();
    if (next) panel.select(next);
    else if (!wasOpen) panel.step(1);
  }

  /** A scale or a sign applies to the saved value, so a new one is saved first. False if that went wrong. */
  async function savedFirst() {
    const { name } = panel;
    const isBlocked = editor.edit && editor.edit.kind !== "note" && !editor.save();
    if (!isBlocked && (await client.settled())) return name === panel.name;
    showStatus("That was not done, because the edit before it could not be saved.", "warn");
    return false;
  }

  async function scale(backwards) {
    const { edit } = editor;
    if (edit?.kind === "picked")
      return editor.propose({ ...edit, scale_steps: (edit.scale_steps ?? 0) + (backwards ? -1 : 1) });
    if (isSavedBeforeScaling(edit) && !(await savedFirst())) return;
    const options = panel.card.dataset;
    if (!options.scales) return showStatus(`${label()} has no scale to change.`);
    const scales = options.scales.split(" ");
    const at = scales.indexOf(editor.edit?.scale ?? options.scale);
    editor.propose({ kind: "scaled", scale: scales.at((at + (backwards ? -1 : 1)) % scales.length) });
  }

  function choose(number) {
    const text = JSON.parse(panel.card.dataset.choices)[number - 1];
    // An answer keeps the words that are marked for it.
    const isMarked = isAnswer(panel.card) && editor.edit?.kind === "picked";
    if (text !== undefined) editor.propose(isMarked ? { ...editor.edit, text } : { kind: "chosen", text });
    return text !== undefined;
  }

  async function flip() {
    if (!(await savedFirst())) return;
    if (!("signed" in panel.card.dataset)) return showStatus(`${label()} has no sign to flip.`);
    saveAtOnce({ kind: "signed", negative: !panel.card.dataset.text.startsWith("-") });
  }

  async function uncheck() {
    const { name } = panel;
    const mark = () => saveAtOnce({ kind: "unchecked", unchecked: panel.card.dataset.state !== "unchecked" });
    editor.dropUnchanged();
    if (!editor.edit || editor.edit.kind === "unchecked") return mark();
    // The mark is about the saved value, so the edit is saved first.
    editor.save();
    if ((await client.settled()) && name === panel.name && !editor.edit) mark();
    else showStatus("The field was not marked, because its edit had to be saved first.", "warn");
  }

  async function sameFix(name) {
    if (!(await client.settled())) return;
    const { card, element } = panel;
    const offer = card.querySelector(".same-fix") ?? element.querySelector("#field-scroller .same-fix");
    const model = isCell(card) ? card.dataset.state === "corrected" && panel.name : offer?.dataset.argument;
    if (model) client.write(`fields/${name ?? model}/same-fix`);
    else if (isCell(card)) showStatus("After you correct a cell's scale, sign or column, this fixes its column too.");
    else showStatus("After you correct a scale or a column, this applies it to the table's other values.");
  }

  async function match() {
    if (await savedFirst()) client.write(`fields/${panel.name}/match`);
  }

  return {
    confirm,
    scale: (backwards) => isNumeric(panel.card) && scale(backwards),
    choose,
    flip,
    sameFix,
    match: () => Boolean(panel.linked) && match(),
    chooseScale: (scale) =>
      editor.propose(editor.edit?.kind === "picked" ? { ...editor.edit, scale, scale_steps: 0 } : { kind: "scaled", scale }),
    edit: () => editor.startTyping(),
    note: () => editor.startNote(),
    blank: () => saveAtOnce({ kind: "blank" }),
    saveScaled: () => editor.save(editor.edit?.kind === "typed" ? { in_table_scale: true } : {}),
    uncheck,
  };
}

export function documentCommands(review) {
  const { panel, editor, client, naming } = review;
  const leaving = (action) => async (argument) => (await mayLeave(review)) && action(argument);

  async function approve() {
    if (!(await client.settled()) || client.leaving || !panel.editable) return;
    if (document.getElementById("type-question"))
      return showStatus("Give it a type first, or confirm that it is Other.", "warn");
    editor.dropUnchanged();
    const [unsaved] = editor.unsaved;
    if (unsaved) {
      await panel.select(panel.placeOf(unsaved));
      return showStatus(`${editor.labelOf(unsaved)} has an unsaved edit. Save or cancel it, then approve.`, "warn");
    }
    if (!document.getElementById("objections").content.childElementCount) return client.write("approve");
    // Select the first objection now, so that it is in view if the reviewer cancels the dialog.
    if (panel.card && !isFlagged(panel.card)) await panel.select(panel.nextObjection());
    openDialog("approve");
  }

  return {
    approve,
    undo: () => (editor.edit ? editor.cancel() : client.write("undo")),
    reject: leaving(() => openDialog("reject")),
    escalate: leaving(() => openDialog("escalate")),
    identify: leaving(() => openDialog("identify")),
    takeType: leaving((name) => client.write("identify", { doc_type: name })),
    newType: () => openDialog("new-type"),
    keepAsOther: leaving(() => client.write("identify", { doc_type: "other" })),
    pickIssuer: () => naming.start(),
    takeIssuer: leaving((issuer) => client.write("identify", { issuer })),
  };
}

/** These change no value, so they also work on a document that is read-only. */
export function readingCommands(review) {
  const { panel, editor, client, teaching, naming, mayReview } = review;

  async function takeOver() {
    const { ok, refusal } = await client.claim({ take_over: "" });
    await client.refresh();
    showStatus(ok ? "This document is yours to edit." : refusal, ok ? "" : "warn");
  }

  function help() {
    openDialog("help");
    if (panel.table) document.getElementById("table-keys")?.scrollIntoView({ block: "nearest" });
  }

  return {
    takeOver,
    next: () => panel.step(1),
    previous: () => panel.step(-1),
    nextFlag: () =>
      panel.nextObjection() ? panel.select(panel.nextObjection()) : showStatus("No flagged values are left."),
    cancel: () => teaching.stop() || naming.stop() || (editor.edit ? editor.cancel() : panel.focus()),
    skip: async () => mayReview && (await mayLeave(review)) && client.write("skip"),
    help,
    ...Object.fromEntries(["history", "reopen"].map((name) => [name, () => openDialog(name)])),
    answer: async () => (await mayLeave(review)) && openDialog("answer"),
  };
}

export function pageCommands({ viewer, toolbar, evidence }) {
  return {
    zoomIn: () => viewer.stepZoom(1),
    zoomOut: () => viewer.stepZoom(-1),
    zoomFit: () => viewer.stepZoom(0),
    rotate: () => viewer.rotate(),
    find: () => toolbar.searchBox.select(),
    goToPage: () => toolbar.pageBox.focus(),
    openPage: (page) => viewer.goTo(Number(page)),
    turnPage: (by) => viewer.goTo(viewer.page + by),
    statement: (by) => toolbar.stepStatement(by),
    showEvidence: () => evidence.reveal(),
    scroll: (screens) => viewer.scroller.scrollBy({ top: screens * 0.85 * viewer.scroller.clientHeight }),
  };
}
