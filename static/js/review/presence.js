// While a document is open: holding its claim, and noticing when it changes elsewhere.

import { request } from "../http.js";
import { retract, tell } from "./status-line.js";

const RENEW_MS = 30_000;
// Someone who has walked away stops renewing, so their claim lapses.
const IDLE_MS = 4 * 60_000;
const FIRST_LOOK_MS = 500;
const SLOWEST_LOOK_MS = 8000;
const REREADING = "One moment: this is being read again with what the issuer's last approval taught.";

export function holdClaim({ session, panel }, onHeld) {
  let activeAt = Date.now();
  let renewedAt = 0;

  async function renew() {
    if (session.leaving || panel.element.dataset.status !== "in_review" || Date.now() - activeAt > IDLE_MS) return;
    renewedAt = Date.now();
    const { ok, status } = await request(`${session.url}/claim`, { fields: {} });
    if (ok) onHeld();
    if (!session.leaving && (ok ? !panel.editable : status === 409 && panel.editable)) session.refresh();
  }

  function stirred() {
    activeAt = Date.now();
    if (activeAt - renewedAt > 2 * RENEW_MS) renew();
  }

  for (const sign of ["keydown", "pointermove", "wheel"]) document.addEventListener(sign, stirred, { passive: true });
  document.addEventListener("click", (event) => {
    const leaves =
      event.target.closest("a[href]:not([download], [href^='#'])") &&
      !(event.ctrlKey || event.metaKey || event.shiftKey);
    if (leaves && panel.editable) request(`${session.url}/release`, { fields: {}, keepalive: true });
  });
  setInterval(renew, RENEW_MS);
  renew();
}

/**
 * A new lesson re-extracts a document that nobody has touched, often just as it opens. Those values are shown at once.
 * Another person's changes are not taken in behind the reviewer's back: the next save reports the conflict.
 */
export function watchForChanges({ session, panel }) {
  const busy = () => session.pending || session.leaving;
  // Only a document that has just been opened can be expected to change.
  let rereading = true;

  async function look(wait) {
    if (!document.hidden && !busy()) {
      const { ok, body } = await request(`${session.url}/version${rereading ? "?rereading" : ""}`);
      rereading = Boolean(body.rereading);
      if (rereading) tell(REREADING, "memory");
      else retract(REREADING);
      if (ok && body.touched && panel.editable) return;
      if (ok && !busy() && body.version > panel.version) await showChanges(session, panel, body.touched);
    }
    const longest = rereading ? 2 * FIRST_LOOK_MS : SLOWEST_LOOK_MS;
    if (panel.element.dataset.status === "in_review") setTimeout(look, wait, Math.min(wait * 1.2, longest));
  }
  setTimeout(look, FIRST_LOOK_MS, FIRST_LOOK_MS);
}

async function showChanges(session, panel, byPerson) {
  const before = new Map(panel.cards.map(({ dataset }) => [dataset.name, dataset.shown]));
  await session.refresh();
  const changed = panel.cards.filter(({ dataset }) => before.get(dataset.name) !== dataset.shown);
  if (byPerson || !changed.length) return;
  tell(
    `Read again with what was just learned. Changed: ${changed.map(({ dataset }) => dataset.label).join(", ")}.`,
    "memory",
  );
  if (!panel.element.querySelector(".editing")) panel.select(changed[0]);
}
