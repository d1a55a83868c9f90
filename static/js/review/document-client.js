// Writes to the document. They go one at a time, each with the version that the last one left, so that a quick
// typist never waits and never conflicts with themselves.

import { request } from "../http.js";
import { hideBanner, showBanner } from "../messages.js";
import { showStatus } from "./status-line.js";

const CANCELLED = {
  ok: false,
  cancelled: true,
  body: {},
  refusal: "This was not sent, because the step before it failed or the values changed. Check it and try again.",
};

export class DocumentClient extends EventTarget {
  pending = 0;
  leaving = false;
  /** Once this tab has held the claim, the server only renews it, and refuses its writes if the claim has ended. */
  claimed = false;
  #last = Promise.resolve();
  #failures = 0;

  constructor(url, panel) {
    super();
    Object.assign(this, { url, panel });
  }

  /** Resolves once every write so far has been answered: to false if one of them failed. */
  async settled() {
    const failures = this.#failures;
    await this.#last;
    return failures === this.#failures;
  }

  /** `onAnswer` hears of the answer before the panel is redrawn. */
  send(route, fields = {}, onAnswer = () => {}) {
    const failures = this.#failures;
    const { version } = this.panel;
    const isAbout = ({ dataset }) => route === "approve" || route.split(/[/.]/)[1] === dataset.name;
    this.#count(1);
    this.#last = this.#last.then(async () => {
      // Cancel a write that was queued before a failure, or before its field was read again: it was meant for values
      // that are no longer shown.
      const cancelled = this.leaving || failures !== this.#failures || this.panel.movedSince(version).some(isAbout);
      const answer = cancelled
        ? CANCELLED
        : await this.#post(route, { version: this.panel.version, ...fields });
      if (!answer.ok && !cancelled) this.#failures += 1;
      onAnswer(answer);
      await this.#follow(answer);
      this.#count(-1);
      return answer;
    });
    return this.#last;
  }

  /** Redraws the panel as the document now stands. If somebody changed it, writes queued meanwhile are cancelled. */
  refresh() {
    this.#last = this.#last.then(async () => {
      const { version } = this.panel;
      await this.#follow(await request(`${this.url}/panel?claimed=${this.claimed}`));
      if (version < this.panel.editedVersion) this.#failures += 1;
    });
    return this.#last;
  }

  /** Takes or renews the claim. It waits its turn, so that it cannot arrive after a step that ends the claim. */
  claim(fields = {}) {
    this.#last = this.#last.then(async () => {
      const answer = this.leaving ? CANCELLED : await this.#post("claim", fields);
      this.claimed ||= answer.ok;
      return answer;
    });
    return this.#last;
  }

  /** Sends a write that has no editor or dialog of its own to show a refusal in. */
  async write(route, fields) {
    const answer = await this.send(route, fields);
    if (answer.ok) return;
    if ([409, 422].includes(answer.status)) showStatus(answer.refusal, "warn");
    else if (!answer.cancelled) showBanner(`That was not done. ${answer.refusal}`);
    // Redraw the last panel, to undo what was shown before the answer came.
    if (!answer.body.panel) this.#last = this.#last.then(() => this.panel.revert());
  }

  release() {
    this.leaving = true;
    if (this.claimed && this.panel.editable) this.#post("release", {}, { keepalive: true });
  }

  #post(route, fields, options) {
    return request(`${this.url}/${route}`, { fields: { claimed: this.claimed, ...fields }, ...options });
  }

  async #follow({ ok, body }) {
    if (ok) hideBanner();
    if (body.location) {
      this.leaving = true;
      location.assign(body.location);
    }
    if (body.panel) await this.panel.follow(body);
    if (body.select) await this.panel.select(this.panel.placeOf(body.select));
    if (body.message) showStatus(body.message);
  }

  #count(change) {
    this.pending += change;
    this.dispatchEvent(new Event("busy"));
  }
}
