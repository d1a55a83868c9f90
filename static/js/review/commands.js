// Everything that a key or a button can ask for, by name.

import { showBanner } from "../messages.js";
import { openDialog } from "./dialogs.js";
import { mayLeave } from "./leaving.js";
import { showStatus } from "./status-line.js";
import { isFlagged, isNumeric } from "./panel.js";

/** What a command does, if its letter must wait for Enter. */
export function purposeOf(name, { panel, editor, mayReview }) {
  if (name === "skip") return mayReview && "open the next document";
  if (!panel.editable) return null;
  const { label, state } = panel.card?.dataset ?? {};
  const onField = panel.card && {
    blank: `mark ${label} as not reported`,
    flip: `flip the sign of ${label}`,
    uncheck: state === "unchecked" ? `take the unchecked mark off ${label}` : `mark ${label} as unchecked`,
    sameFix: "give the table's other values the same fix",
    scale: isSavedBeforeScaling(editor.edit) && isNumeric(panel.card) && "save this edit and change its scale",
    // Many a text starts with C.
    note: !editor.edit && !isNumeric(panel.card) && `write a note on ${label}`,
  };
  const onDocument = {
    undo: "undo",
    reject: "reject this document",
    escalate: "ask an admin",
    identify: "correct the type or issuer",
  };
  return { ...onField, ...onDocument }[name];
}

function isSavedBeforeScaling(edit) {
  return edit && !["note", "scaled", "picked"].includes(edit.kind);
}

export function fieldCommands({ panel, editor, client }) {
  const button = (command) => panel.card.querySelector(`[data-command="${command}"]`);
  const label = () => panel.card.dataset.label;

  function saveAtOnce(edit) {
    editor.propose(edit);
    editor.save();
  }

  function confirm() {
    if (editor.edit) return editor.save();
    const { card, name } = panel;
    const wasOpen = isFlagged(card);
    if (!["accepted", "corrected", "unchecked"].includes(card.dataset.state)) {
      card.dataset.state = "accepted";
      if (!card.classList.contains("saving")) write(client, `fields/${name}/accept`);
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
    const options = button("scale")?.dataset;
    if (!options) return showStatus(`${label()} has no scale to change.`);
    const scales = options.scales.trim().split(" ");
    const at = scales.indexOf(editor.edit?.scale ?? options.scale);
    editor.propose({ kind: "scaled", scale: scales.at((at + (backwards ? -1 : 1)) % scales.length) });
  }

  function choose(number) {
    const choice = panel.card.querySelectorAll(".choices .choice")[number - 1];
    if (choice) editor.propose({ kind: "chosen", text: choice.dataset.text ?? null });
    return Boolean(choice);
  }

  async function flip() {
    if (!(await savedFirst())) return;
    if (!button("flip")) return showStatus(`${label()} has no sign to flip.`);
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
    const offer = button("sameFix") ?? panel.element.querySelector(".same-fix");
    if (offer) write(client, `fields/${name ?? offer.dataset.argument}/same-fix`);
    else showStatus("After you correct a scale or a column, this applies it to the table's other values.");
  }

  return {
    confirm,
    scale: (backwards) => isNumeric(panel.card) && scale(backwards),
    choose,
    flip,
    sameFix,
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
  const { panel, editor, client } = review;
  const leaving = (action) => async (argument) => (await mayLeave(review)) && action(argument);

  async function approve() {
    if (!(await client.settled()) || client.leaving || !panel.editable) return;
    editor.dropUnchanged();
    const [unsaved] = editor.unsaved;
    if (unsaved) {
      panel.select(panel.cardOf(unsaved));
      return showStatus(`${panel.card.dataset.label} has an unsaved edit. Save or cancel it, then approve.`, "warn");
    }
    if (!document.getElementById("objections").content.childElementCount) return write(client, "approve");
    // Select the first objection now, so that it is in view if the reviewer cancels the dialog.
    if (panel.card && !isFlagged(panel.card)) panel.select(panel.nextObjection());
    openDialog("approve");
  }

  return {
    approve,
    undo: () => (editor.edit ? editor.cancel() : write(client, "undo")),
    reject: leaving(() => openDialog("reject")),
    escalate: leaving(() => openDialog("escalate")),
    identify: leaving(() => openDialog("identify")),
    takeType: leaving((name) => write(client, "identify", { doc_type: name })),
    takeIssuer: leaving((issuer) => write(client, "identify", { issuer })),
  };
}

/** These change no value, so they also work on a document that is read-only. */
export function readingCommands(review) {
  const { panel, editor, client, mayReview } = review;

  async function takeOver() {
    const { ok, refusal } = await client.claim({ take_over: "" });
    await client.refresh();
    showStatus(ok ? "This document is yours to edit." : refusal, ok ? "" : "warn");
  }

  return {
    takeOver,
    next: () => panel.step(1),
    previous: () => panel.step(-1),
    nextFlag: () =>
      panel.nextObjection() ? panel.select(panel.nextObjection()) : showStatus("No flagged values are left."),
    cancel: () => (editor.edit ? editor.cancel() : panel.focus()),
    skip: async () => mayReview && (await mayLeave(review)) && write(client, "skip"),
    ...Object.fromEntries(["help", "history", "reopen"].map((name) => [name, () => openDialog(name)])),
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

async function write(client, route, fields) {
  const answer = await client.send(route, fields);
  if (answer.ok) return;
  if ([409, 422].includes(answer.status)) showStatus(answer.refusal, "warn");
  else if (!answer.cancelled) showBanner(`That was not done. ${answer.refusal}`);
  // Redraw the last panel, to undo what was shown before the answer came.
  if (!answer.body.panel) client.panel.revert();
}
