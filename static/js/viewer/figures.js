// The numbers on each page, asked for once. A page's answer is {figures, unread, refusal}.

import { request } from "../http.js";

// How far outside a figure a click may land, as a share of the page.
const SLACK = 0.004;
const ASK_AGAIN_MS = 1000;
const LONGEST_RECOGNITION_MS = 90_000;

export class Figures {
  #answers = new Map();
  #recognitions = new Map();

  constructor(pagesUrl) {
    this.pagesUrl = pagesUrl;
  }

  on(page) {
    if (!this.#answers.has(page)) this.#answers.set(page, this.#ask(page));
    return this.#answers.get(page);
  }

  async at({ page, x, y }) {
    const outside = ({ box: [left, top, right, bottom] }) => Math.max(left - x, x - right, top - y, y - bottom);
    const near = (await this.on(page)).figures.filter((figure) => outside(figure) < SLACK);
    return near.sort((one, other) => outside(one) - outside(other))[0];
  }

  /** Has a scanned page read, and resolves to its answer. `onWait()` is called about once a second until then. */
  recognise(page, onWait) {
    const forget = () => this.#recognitions.delete(page);
    if (!this.#recognitions.has(page)) this.#recognitions.set(page, this.#recognise(page, onWait).finally(forget));
    return this.#recognitions.get(page);
  }

  async #ask(page) {
    const { ok, body, refusal } = await request(`${this.pagesUrl}${page}/figures`);
    if (!ok || body.unread) setTimeout(() => this.#answers.delete(page), ASK_AGAIN_MS);
    return ok ? body : { figures: [], refusal };
  }

  async #recognise(page, onWait) {
    const { refusal } = await request(`${this.pagesUrl}${page}/read`, { fields: {} });
    if (refusal) return { refusal };
    for (const deadline = Date.now() + LONGEST_RECOGNITION_MS; Date.now() < deadline;) {
      onWait();
      await new Promise((resolve) => setTimeout(resolve, ASK_AGAIN_MS));
      const answer = await this.on(page);
      if (!answer.unread) return answer;
    }
    return { refusal: `Page ${page} is still waiting to be read. Click again later, or type the value.` };
  }
}
