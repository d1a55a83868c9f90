// The controls above the pages: statements, search, page number, zoom and rotation.

import { parseHtml, request } from "../http.js";

const TYPING_MS = 300;

export class Toolbar {
  statements = [];
  #found = [];
  #at = 0;
  #query = "";

  /** `onLeave()` is called when the reader is done with one of the text boxes, and `onHint(text)` with a message. */
  constructor(root, viewer, { onLeave, onHint }) {
    Object.assign(this, { root, viewer, onLeave, onHint });
    this.pageBox = root.querySelector("#page-number");
    this.searchBox = root.querySelector("#find");
    this.matchCount = root.querySelector("#find-count");
    this.#loadOutline();
    viewer.addEventListener("move", () => this.#showPosition());
    this.pageBox.addEventListener("focus", () => this.pageBox.select());
    this.pageBox.addEventListener("keydown", (event) => this.#pageKey(event));
    this.searchBox.addEventListener("keydown", (event) => this.#searchKey(event));
    let typing;
    this.searchBox.addEventListener("input", () => {
      clearTimeout(typing);
      typing = setTimeout(() => this.#search(), TYPING_MS);
    });
  }

  stepStatement(step) {
    const pages = this.statements
      .map((button) => Number(button.dataset.argument))
      .sort((one, other) => step * (one - other));
    const page = pages.find((candidate) => step * (candidate - this.viewer.page) > 0) ?? pages[0];
    if (page) this.viewer.goTo(page);
  }

  async #loadOutline() {
    const { ok, body } = await request(this.root.dataset.outlineUrl);
    if (!ok) return;
    this.root.querySelector("#outline").append(parseHtml(body));
    this.statements = [...this.root.querySelectorAll("#outline button")];
    this.#showPosition();
  }

  #showPosition() {
    const { page, zoom } = this.viewer;
    if (document.activeElement !== this.pageBox) this.pageBox.value = page;
    this.root.querySelector("#zoom-level").textContent = zoom === 1 ? "Fit" : `${Math.round(zoom * 100)}%`;
    for (const button of this.statements) button.setAttribute("aria-pressed", Number(button.dataset.argument) === page);
  }

  #pageKey(event) {
    const { key } = event;
    if (key !== "Enter" && key !== "Escape") return;
    // Without this, the same Enter would also press whatever is focused next.
    event.preventDefault();
    const page = Number.parseInt(this.pageBox.value, 10);
    this.onLeave();
    if (key === "Enter" && page) this.viewer.goTo(page);
    this.#showPosition();
  }

  #searchKey(event) {
    if (event.key === "Escape") {
      this.searchBox.value = "";
      this.#search();
      this.onLeave();
    } else if (event.key === "Enter") {
      if (this.searchBox.value.trim() === this.#query) this.#show(this.#at + (event.shiftKey ? -1 : 1));
      else this.#search();
    }
  }

  async #search() {
    const query = this.searchBox.value.trim();
    if (query === this.#query) return;
    this.#query = query;
    if (query) this.matchCount.textContent = "…";
    const answer = query && (await request(`${this.searchBox.dataset.url}?${new URLSearchParams({ q: query })}`));
    if (query !== this.#query) return;
    this.#found = answer.body?.found ?? [];
    this.#show(
      Math.max(
        0,
        this.#found.findIndex(({ page }) => page >= this.viewer.page),
      ),
    );
    if (query) this.#explain(answer);
  }

  #explain({ ok, refusal, body: { unread } }) {
    if (!ok) {
      [this.#query, this.matchCount.textContent] = ["", "Failed"];
      return this.onHint(refusal, "warn");
    }
    // A few picture pages are worth a mention only when nothing was found.
    const pages = this.viewer.sizes.length;
    if (unread && (!this.#found.length || 2 * unread > pages))
      this.onHint(`Pages that are unread pictures were not searched: ${unread} of ${pages}.`);
  }

  #show(index) {
    const found = this.#found;
    this.#at = found.length ? (index + found.length) % found.length : 0;
    this.viewer.draw(
      "search",
      found.map((spot, at) => ({ ...spot, kind: at === this.#at ? "match-current" : "match" })),
    );
    if (found.length) this.viewer.reveal([found[this.#at]]);
    const count = found.length ? `${this.#at + 1}/${found.length}` : "None";
    this.matchCount.textContent = this.#query ? count : "";
  }
}
