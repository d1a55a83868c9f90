// Puts the review screen together.

import { Toolbar } from "../viewer/toolbar.js";
import { Viewer } from "../viewer/viewer.js";
import { guardArrival } from "./arrival.js";
import { isWorkedOut } from "./cards.js";
import { Characters } from "./characters.js";
import { holdClaim } from "./claim.js";
import { appliesTo, documentCommands, fieldCommands, pageCommands, purposeOf, readingCommands } from "./commands.js";
import { wireDialogs } from "./dialogs.js";
import { DocumentClient } from "./document-client.js";
import { Editor } from "./editor.js";
import { Evidence } from "./evidence.js";
import { Grid } from "./grid.js";
import { wireKeys } from "./keys.js";
import { wireLeaving } from "./leaving.js";
import { Mapping } from "./mapping.js";
import { Naming } from "./naming.js";
import { Panel } from "./panel.js";
import { Preloader } from "./preloader.js";
import { showStatus } from "./status-line.js";
import { gridMoves, tableCommands } from "./table-commands.js";
import { Teaching } from "./teaching.js";
import { UnsavedEdits } from "./unsaved-edits.js";
import { watchForChanges } from "./watch-changes.js";

const NO_CELL = "Select a cell first.";
const WORKED_OUT = "This value is worked out by its formula. Press L to go to a field in it.";

const root = document.getElementById("review-screen");
const edits = new UnsavedEdits(root.dataset.storageKey);
const panel = new Panel(new Grid(root.dataset.url, () => client.claimed), edits);
const client = new DocumentClient(root.dataset.url, panel);
await edits.recover();
const editor = new Editor({ panel, client, edits });
const teaching = new Teaching({ panel, client });
const review = { panel, client, edits, editor, teaching, mayReview: "mayReview" in root.dataset };
review.naming = new Naming(review);
review.mapping = new Mapping(review);

const pages = document.getElementById("pages");
if (pages) {
  review.viewer = new Viewer(pages, JSON.parse(document.getElementById("page-sizes").textContent));
  const listeners = { onLeave: () => panel.focus(), onHint: showStatus };
  review.toolbar = new Toolbar(document.getElementById("toolbar"), review.viewer, listeners);
  review.evidence = new Evidence(review);
  review.preloader = new Preloader(review);
}
const reading = { ...readingCommands(review), ...gridMoves(review), ...(pages && pageCommands(review)) };
const onField = fieldCommands(review);
const onDocument = documentCommands(review);
const onTable = tableCommands(review);
const isTooSoon = guardArrival(root, client);

function run(name, argument) {
  if (isTooSoon(name)) return;
  // A key that follows a click is about what was clicked, which may still be on its way.
  const picking = name in onField && review.evidence?.picker.pending;
  if (picking) return picking.then((picked) => picked && run(name, argument));
  if (reading[name]) return reading[name](argument);
  if (!panel.editable) return showStatus("This document is read-only.");
  if (onDocument[name]) return onDocument[name](argument);
  if (appliesTo(panel.card, name) && onField[name]) return onField[name](argument);
  // A digit may start a value, and is then answered as typing is.
  if (isWorkedOut(panel.card)) return name !== "choose" && showStatus(WORKED_OUT);
  if (panel.table) return onTable[name] ? onTable[name](argument) : showStatus(NO_CELL);
}

function remember() {
  const { name } = panel;
  const { edit } = editor;
  const restoreEdits = edits.remember();
  const restorePages = review.viewer?.remember();

  function typeThere(text) {
    document.querySelector("dialog[open]")?.close();
    if (!panel.editable || !name) return showStatus(name ? "This document is read-only." : "Press ? for the keys.");
    restoreEdits();
    if (isWorkedOut(panel.cardOf(name))) return showStatus(WORKED_OUT);
    if (!appliesTo(panel.cardOf(name), "edit")) return showStatus(NO_CELL);
    panel.select(panel.cardOf(name));
    restorePages?.();
    editor.typeOver(text, edit);
    if (text.toLowerCase() === "a" && !panel.table) showStatus("You are typing a value, and Esc cancels it. Ctrl+Enter approves.");
    return true;
  }
  return { typeThere, wasEditing: Boolean(edit) };
}

function showSaving() {
  const line = document.getElementById("saving");
  const unsaved = editor.unsaved.length;
  const saved = "edited" in panel.element.dataset ? "Saved" : "";
  if (line) line.textContent = unsaved ? `${unsaved} unsaved` : client.pending ? "Saving" : saved;
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-command]");
  if (target.closest(".field-line")) panel.select(target.closest(".field-card"));
  panel.select(target.closest(".cell"));
  if (!button) return;
  // Focus goes back to the field, so that the next Enter accepts it and does not press this button again.
  if (!button.closest("#toolbar") || !button.matches(":focus-visible")) panel.focus();
  run(button.dataset.command, button.dataset.argument);
});
document.addEventListener("dblclick", ({ target }) => target.closest(".cell") && run("edit"));
client.addEventListener("busy", showSaving);
editor.addEventListener("change", showSaving);
wireLeaving(review);
wireKeys(run, new Characters({ run, remember, purposeOf: (command) => purposeOf(command, review) }), panel);
wireDialogs(review);

const [unsaved] = editor.unsaved;
const asked = new URLSearchParams(location.search).get("field");
await panel.select(panel.placeOf(unsaved ?? asked) ?? panel.mostPressing);
if (unsaved) showStatus("Your unsaved edits are back. Save or cancel each one.", "warn");
else review.evidence?.revealAny();
review.preloader?.fetchEvidence();
if (review.mayReview) holdClaim(review, () => review.preloader?.fetchUpcoming());
watchForChanges(review);
root.dataset.ready = "";
