// Polls for a newer version of the open document. A new lesson re-extracts a document that nobody has touched, often
// just as it opens, and those values are shown at once. Another person's changes are not: the next save reports them.
import { request } from "../http.js";
import { hideStatus, showStatus } from "./status-line.js";

const FIRST_POLL_MS = 500;
const SLOWEST_POLL_MS = 8000;
const REREADING = "One moment: this is being read again with what the issuer's last approval taught.";

export function watchForChanges({ client, panel }) {
  const busy = () => client.pending || client.leaving;
  // Only a document that has just been opened can be expected to change.
  let rereading = true;

  async function poll(wait) {
    if (!document.hidden && !busy()) {
      const { ok, body } = await request(`${client.url}/version${rereading ? "?rereading" : ""}`);
      rereading = Boolean(body.rereading);
      if (rereading) showStatus(REREADING, "memory");
      else hideStatus(REREADING);
      if (ok && body.touched && panel.editable) return;
      if (ok && !busy() && body.version > panel.version) await showChanges(client, panel, body.touched);
    }
    const longest = rereading ? 2 * FIRST_POLL_MS : SLOWEST_POLL_MS;
    if (panel.element.dataset.status === "in_review") setTimeout(poll, wait, Math.min(wait * 1.2, longest));
  }
  setTimeout(poll, FIRST_POLL_MS, FIRST_POLL_MS);
}

async function showChanges(client, panel, byPerson) {
  const before = new Map(panel.cards.map(({ dataset }) => [dataset.name, dataset.shown]));
  await client.refresh();
  const changed = panel.cards.filter(({ dataset }) => before.get(dataset.name) !== dataset.shown);
  if (byPerson || !changed.length) return;
  showStatus(
    `Read again with what was just learned. Changed: ${changed.map(({ dataset }) => dataset.label).join(", ")}.`,
    "memory",
  );
  if (!panel.element.querySelector(".editing")) panel.select(changed[0]);
}
