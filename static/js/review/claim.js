// Holds the reviewer's claim on the open document, and tells them when it has ended.

import { showStatus } from "./status-line.js";

const RENEW_MS = 30_000;
// Someone who has walked away stops renewing, so their claim lapses.
const IDLE_MS = 4 * 60_000;

export function holdClaim({ client, panel, editor }, onHeld) {
  let activeAt = Date.now();
  let renewedAt = 0;

  async function renew() {
    if (client.leaving || panel.element.dataset.status !== "in_review" || Date.now() - activeAt > IDLE_MS) return;
    renewedAt = Date.now();
    const { ok, status } = await client.claim();
    if (ok) onHeld();
    if (!client.leaving && (ok ? !panel.editable : status === 409 && panel.editable)) client.refresh();
  }

  function noteActivity() {
    activeAt = Date.now();
    if (activeAt - renewedAt > 2 * RENEW_MS) renew();
  }

  for (const type of ["keydown", "pointermove", "wheel"])
    document.addEventListener(type, noteActivity, { passive: true });
  let wasEditable = panel.editable;
  panel.addEventListener("drawn", () => {
    const kept = editor.unsaved.length ? " Your unsaved edits are kept in this tab." : "";
    if (wasEditable && !panel.editable) showStatus(`This document is no longer yours to edit.${kept}`, "warn");
    wasEditable = panel.editable;
  });
  setInterval(renew, RENEW_MS);
  renew();
}
