// Writes to the document. They go one at a time, each with the version that the last one left, so that a quick
// typist never waits and never conflicts with themselves.

import { request } from "../http.js";
import { hideBanner } from "../messages.js";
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
    const isAbout = ({ dataset }) => route === "approve" || route.startsWith(`fields/${dataset.name}/`);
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
      this.#follow(answer);
      this.#count(-1);
      return answer;
    });
    return this.#last;
  }

  /** Redraws the panel as the document now stands. If somebody changed it, writes queued meanwhile are cancelled. */
  refresh() {
    this.#last = this.#last.then(async () => {
      const { version } = this.panel;
      this.#follow(await request(`${this.url}/panel?claimed=${this.claimed}`));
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

  release() {
    this.leaving = true;
    if (this.claimed && this.panel.editable) this.#post("release", {}, { keepalive: true });
  }

  #post(route, fields, options) {
    return request(`${this.url}/${route}`, { fields: { claimed: this.claimed, ...fields }, ...options });
  }

  #follow({ ok, body }) {
    if (ok) hideBanner();
    if (body.location) {
      this.leaving = true;
      location.assign(body.location);
    }
    if (body.panel) this.panel.redraw(body.panel);
    if (body.select) this.panel.select(this.panel.cardOf(body.select));
    if (body.message) showStatus(body.message);
  }

  #count(change) {
    this.pending += change;
    this.dispatchEvent(new Event("busy"));
  }
}
