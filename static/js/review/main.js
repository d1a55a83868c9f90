// Puts the review screen together.

import { Toolbar } from "../viewer/toolbar.js";
import { Viewer } from "../viewer/viewer.js";
import { documentCommands, fieldCommands, pageCommands, readingCommands } from "./commands.js";
import { wireDialogs } from "./dialogs.js";
import { Drafts } from "./unsaved-edits.js";
import { Editor } from "./editor.js";
import { Evidence } from "./evidence.js";
import { wireKeys } from "./keys.js";
import { tell } from "./status-line.js";
import { Panel } from "./panel.js";
import { holdClaim, watchForChanges } from "./presence.js";
import { Preloader } from "./preloader.js";
import { Session } from "./document-client.js";

const root = document.getElementById("desk");
const panel = new Panel();
const session = new Session(root.dataset.url, panel);
const drafts = new Drafts(root.dataset.draftsKey);
const editor = new Editor({ panel, session, drafts });
const desk = { panel, session, drafts, editor, mayReview: "mayReview" in root.dataset };

const pages = document.getElementById("pages");
if (pages) {
  desk.viewer = new Viewer(pages, JSON.parse(document.getElementById("page-sizes").textContent));
  const listeners = { onLeave: () => panel.focus(), onHint: tell };
  desk.toolbar = new Toolbar(document.getElementById("toolbar"), desk.viewer, listeners);
  desk.evidence = new Evidence(desk);
  desk.preloader = new Preloader(desk);
}
const reading = { ...readingCommands(desk), ...(pages && pageCommands(desk)) };
const onField = fieldCommands(desk);
const onDocument = documentCommands(desk);

function run(name, argument) {
  if (reading[name]) return reading[name](argument);
  if (!panel.editable) return tell("This document is read-only.");
  return onDocument[name] ? onDocument[name](argument) : panel.card && onField[name]?.(argument);
}

function showSaving() {
  const line = document.getElementById("saving");
  const unsaved = editor.unsaved.length;
  const saved = "edited" in panel.element.dataset ? "Saved" : "";
  if (line) line.textContent = unsaved ? `${unsaved} unsaved` : session.pending ? "Saving" : saved;
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-command]");
  if (target.closest(".field-line")) panel.select(target.closest(".field-card"));
  if (!button) return;
  // Focus goes back to the field, so that the next Enter accepts it and does not press this button again.
  if (!button.closest("#toolbar") || !button.matches(":focus-visible")) panel.focus();
  run(button.dataset.command, button.dataset.argument);
});
session.addEventListener("busy", showSaving);
editor.addEventListener("change", showSaving);
addEventListener("beforeunload", (event) => {
  if (session.pending && !session.leaving) event.preventDefault();
});
wireKeys(run);
wireDialogs(desk);

const [unsaved] = editor.unsaved;
const asked = new URLSearchParams(location.search).get("field");
panel.select(panel.cardOf(unsaved ?? asked) ?? panel.nextObjection() ?? panel.cards[0]);
if (unsaved) tell("Your unsaved edits are back. Save or cancel each one.", "warn");
else desk.evidence?.revealAny();
desk.preloader?.fetchEvidence();
if (desk.mayReview) holdClaim(desk, () => desk.preloader?.fetchUpcoming());
watchForChanges(desk);
root.dataset.ready = "";
