// What is said about the selected cell, under the grid. Its name and value show at once, and the rest is fetched.

import { request } from "../http.js";

export class CellDetails {
  element = document.getElementById("cell-details");
  #title = this.element.querySelector(".cell-title");
  #about = this.element.querySelector(".cell-about");
  #known = new Map();
  #name = null;
  #drawn = null;
  #isAsking = false;

  constructor(url, isClaimed) {
    Object.assign(this, { url, isClaimed });
  }

  show(card) {
    if (card !== this.#title) this.#forgetStandIn();
    this.element.hidden = !card;
    const { name, label, shown, state } = card?.dataset ?? {};
    if (name !== this.#name) this.#draw("");
    this.#name = state === "gone" ? null : name;
    this.#title.firstElementChild.textContent = label;
    this.#title.lastElementChild.textContent = shown;
    if (this.#name) this.#fill();
  }

  /** After a change to the document, only what came with it is still true. */
  reset(known = {}) {
    this.#known = new Map(Object.entries(known));
    this.#forgetStandIn();
  }

  /** A card for a cell whose row has gone. */
  standIn(name, label) {
    const blank = { note: "", example: "", marks: "[]", choices: "[]", scales: "" };
    Object.assign(this.#title.dataset, { name, label, state: "gone", shown: "Row removed", ...blank });
    return this.#title;
  }

  #forgetStandIn() {
    delete this.#title.dataset.name;
  }

  /** One request at a time, so that a held arrow key does not ask about every cell that it passes. */
  async #fill() {
    const [name, known] = [this.#name, this.#known];
    if (known.has(name)) return this.#draw(known.get(name));
    if (this.#isAsking) return;
    this.#isAsking = true;
    const { ok, body, refusal } = await request(`${this.url}/cells/${name}?claimed=${this.isClaimed()}`);
    this.#isAsking = false;
    if (ok) known.set(name, body.details);
    if (!ok && name === this.#name) [this.#about.textContent, this.#drawn] = [refusal, null];
    else if (this.#name) this.#fill();
  }

  #draw(html) {
    if (html !== this.#drawn) this.#about.innerHTML = this.#drawn = html;
  }
}
