// Holds the reviewer's claim on the open document, and releases it when they leave.

import { request } from "../http.js";

const RENEW_MS = 30_000;
// Someone who has walked away stops renewing, so their claim lapses.
const IDLE_MS = 4 * 60_000;

export function holdClaim({ client, panel }, onHeld) {
  let activeAt = Date.now();
  let renewedAt = 0;

  async function renew() {
    if (client.leaving || panel.element.dataset.status !== "in_review" || Date.now() - activeAt > IDLE_MS) return;
    renewedAt = Date.now();
    const { ok, status } = await request(`${client.url}/claim`, { fields: {} });
    if (ok) onHeld();
    if (!client.leaving && (ok ? !panel.editable : status === 409 && panel.editable)) client.refresh();
  }

  function noteActivity() {
    activeAt = Date.now();
    if (activeAt - renewedAt > 2 * RENEW_MS) renew();
  }

  for (const type of ["keydown", "pointermove", "wheel"])
    document.addEventListener(type, noteActivity, { passive: true });
  document.addEventListener("click", (event) => {
    const leaves =
      event.target.closest("a[href]:not([download], [href^='#'])") &&
      !(event.ctrlKey || event.metaKey || event.shiftKey);
    if (leaves && panel.editable) request(`${client.url}/release`, { fields: {}, keepalive: true });
  });
  setInterval(renew, RENEW_MS);
  renew();
}
