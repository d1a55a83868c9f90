// Fetches what the reviewer will want next. One thing at a time, so that the page in view is never kept waiting.

import { request } from "../http.js";

export class Preloader {
  #fetched = new Set();
  #last = Promise.resolve();

  constructor({ session, viewer, evidence }) {
    Object.assign(this, { session, viewer, evidence });
  }

  fetchEvidence() {
    this.#last = this.#last.then(() => this.#fetchEach(this.evidence.imageUrls));
  }

  /** Worth repeating: in a team, the document that was next a minute ago has gone to someone else. */
  fetchUpcoming() {
    this.#last = this.#last.then(async () => {
      const { images = [], outline } = (await request(`${this.session.url}/upcoming`)).body;
      await this.#fetchEach(images.map((image) => image + this.viewer.imageQuery));
      if (outline) await request(outline);
    });
  }

  async #fetchEach(urls) {
    for (const src of urls.filter((url) => !this.#fetched.has(url))) {
      this.#fetched.add(src);
      await Object.assign(new Image(), { fetchPriority: "low", src })
        .decode()
        .catch(() => {});
    }
  }
}
