// Polls for a newer version of the open document. The fields that nobody has touched follow memory, often just as it
// opens, and those values are shown at once. Another person's changes are not: the next save reports them.
import { request } from "../http.js";
import { showBanner } from "../messages.js";
import { hideStatus, showStatus } from "./status-line.js";

const FIRST_POLL_MS = 500;
const SLOWEST_POLL_MS = 4000;
const REREADING = "One moment: this is being read again with what the issuer's last approval taught.";

export function watchForChanges({ client, panel }) {
  const busy = () => client.pending || client.leaving;
  // Only a document that has just been opened can be expected to change.
  let rereading = true;

  async function poll(wait) {
    if (!document.hidden && !busy()) {
      const hadClaim = client.claimed;
      const { ok, status, body, refusal } = await request(`${client.url}/version${rereading ? "?rereading" : ""}`);
      if (status === 401) showBanner(refusal);
      rereading = Boolean(body.rereading);
      if (rereading) showStatus(REREADING, "memory");
      else hideStatus(REREADING);
      const waitsForSave = panel.editable && body.edited > panel.version;
      const claimEnded = hadClaim && panel.editable && !body.claimed;
      if (ok && !busy() && (claimEnded || (!waitsForSave && body.version > panel.version))) await client.refresh();
    }
    const longest = rereading ? 2 * FIRST_POLL_MS : SLOWEST_POLL_MS;
    if (panel.element.dataset.status === "in_review") setTimeout(poll, wait, Math.min(wait * 1.2, longest));
  }
  setTimeout(poll, FIRST_POLL_MS, FIRST_POLL_MS);

  // The answer to a save can bring such changes too.
  let { version } = panel;
  panel.addEventListener("drawn", () => {
    const moved = panel.movedSince(version);
    ({ version } = panel);
    // The selection stays, so that a key that is on its way does not accept a value unseen.
    const changed = moved.filter(({ dataset }) => "secondLook" in dataset);
    const [heading, cards] = changed.length ? ["Changed", changed] : ["To check", moved];
    const names = cards.map(({ dataset }) => dataset.label).join(", ");
    if (names) showStatus(`Read again with what was just learned. ${heading}: ${names}.`, "memory");
  });
}
