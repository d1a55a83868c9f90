// Fetches what the reviewer will want next. One thing at a time, so that the page in view is never kept waiting.

import { request } from "../http.js";

export class Preloader {
  #fetched = new Set();
  #last = Promise.resolve();

  constructor({ client, viewer, evidence }) {
    Object.assign(this, { client, viewer, evidence });
  }

  fetchEvidence() {
    this.#last = this.#last.then(() => this.#fetchEach(this.evidence.imageUrls));
  }

  /** Fetches the next document's pages. Call it repeatedly: someone else may have claimed that document since. */
  fetchUpcoming() {
    this.#last = this.#last.then(async () => {
      const { images = [], outline } = (await request(`${this.client.url}/upcoming`)).body;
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
