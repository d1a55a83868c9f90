// Everything that a key or a button can ask for, by name.

import { showBanner } from "../messages.js";
import { openDialog } from "./dialogs.js";
import { tell } from "./status-line.js";
import { isFlagged } from "./panel.js";

export function fieldCommands({ panel, editor, session }) {
  const button = (command) => panel.card.querySelector(`[data-command="${command}"]`);
  const label = () => panel.card.dataset.label;

  function saveAtOnce(draft) {
    editor.propose(draft);
    editor.save();
  }

  function confirm() {
    if (editor.draft) return editor.save();
    const { card, name } = panel;
    const wasOpen = isFlagged(card);
    if (!["accepted", "corrected", "unchecked"].includes(card.dataset.state)) {
      card.dataset.state = "accepted";
      if (!card.classList.contains("saving")) write(session, `fields/${name}/accept`);
    }
    // Flags lead from one to the next. Whoever checks the unflagged values too goes straight down the list.
    const next = (wasOpen || "flagged" in card.dataset) && panel.nextFlagged();
    if (next) panel.select(next);
    else if (!wasOpen) panel.step(1);
  }

  /** A scale or a sign applies to the saved value, so a new one is saved first. False if that went wrong. */
  async function savedFirst() {
    const { name } = panel;
    if (editor.draft && editor.draft.kind !== "note") editor.save();
    return (await session.settled()) && name === panel.name;
  }

  async function scale(backwards) {
    const isNewValue = editor.draft && !["note", "scaled"].includes(editor.draft.kind);
    if (isNewValue && !(await savedFirst())) return;
    const options = button("scale")?.dataset;
    if (!options) return tell(`${label()} has no scale to change.`);
    const scales = options.scales.trim().split(" ");
    const at = scales.indexOf(editor.draft?.scale ?? options.scale);
    editor.propose({ kind: "scaled", scale: scales.at((at + (backwards ? -1 : 1)) % scales.length) });
  }

  function choose(number) {
    const choice = panel.card.querySelectorAll(".choices .choice")[number - 1];
    if (choice) editor.propose({ kind: "chosen", text: choice.dataset.text ?? null });
    return Boolean(choice);
  }

  async function flip() {
    if (!(await savedFirst())) return;
    if (!button("flip")) return tell(`${label()} has no sign to flip.`);
    saveAtOnce({ kind: "signed", negative: !panel.card.dataset.text.startsWith("-") });
  }

  async function sameFix(name) {
    if (!(await session.settled())) return;
    const offer = button("sameFix") ?? panel.element.querySelector(".same-fix");
    if (offer) write(session, `fields/${name ?? offer.dataset.argument}/same-fix`);
    else tell("After you correct a scale or a column, this applies it to the table's other values.");
  }

  return {
    confirm,
    scale,
    choose,
    flip,
    sameFix,
    chooseScale: (scale) => editor.propose({ kind: "scaled", scale }),
    edit: () => editor.startTyping(),
    note: () => editor.startNote(),
    blank: () => saveAtOnce({ kind: "blank" }),
    saveScaled: () => editor.save(editor.draft?.kind === "typed" ? { in_table_scale: true } : {}),
    uncheck: () =>
      write(session, `fields/${panel.name}/unchecked`, { unchecked: panel.card.dataset.state !== "unchecked" }),
  };
}

export function documentCommands({ panel, editor, session }) {
  async function approve() {
    if (!(await session.settled()) || session.leaving || !panel.editable) return;
    const [unsaved] = editor.unsaved;
    if (unsaved) {
      panel.select(panel.cardOf(unsaved));
      return tell(`${panel.card.dataset.label} has an unsaved edit. Save or cancel it, then approve.`, "warn");
    }
    const objections = document.getElementById("objections").content.cloneNode(true);
    if (!objections.childElementCount) return write(session, "approve");
    // Whoever thinks better of it lands on what needs a look.
    if (panel.card && !isFlagged(panel.card)) panel.select(panel.nextObjection());
    document.getElementById("objection-list").replaceChildren(objections);
    openDialog("approve");
  }

  return {
    approve,
    undo: () => (editor.draft ? editor.cancel() : write(session, "undo")),
    reject: () => openDialog("reject"),
    escalate: () => openDialog("escalate"),
    identify: () => openDialog("identify"),
  };
}

/** These change no value, so they also work on a document that is read-only. */
export function readingCommands({ panel, editor, session, mayReview }) {
  return {
    next: () => panel.step(1),
    previous: () => panel.step(-1),
    nextFlag: () => (panel.nextObjection() ? panel.select(panel.nextObjection()) : tell("No flagged values are left.")),
    cancel: () => (editor.draft ? editor.cancel() : panel.focus()),
    skip: () => mayReview && write(session, "skip"),
    ...Object.fromEntries(["help", "history", "reopen", "answer"].map((name) => [name, () => openDialog(name)])),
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

async function write(session, route, fields) {
  const answer = await session.send(route, fields);
  if (answer.ok) return;
  if ([409, 422].includes(answer.status)) tell(answer.refusal, "warn");
  else if (!answer.calledOff) showBanner(answer.refusal);
  // Whatever was shown in advance of the answer is taken back.
  if (!answer.body.panel) session.panel.revert();
}
