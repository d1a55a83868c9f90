// Filling a field from a line of the grid: a dialog offers the fields, and typing narrows them.

import { request } from "../http.js";
import { openDialog } from "./dialogs.js";
import { showStatus } from "./status-line.js";

export class Mapping {
  #form = document.getElementById("mapping-form");
  #cell = null;

  constructor({ panel, client }) {
    Object.assign(this, { panel, client });
    this.#form.addEventListener("input", () => this.#narrow());
    this.#form.addEventListener("keydown", (event) => this.#step(event));
    this.#form.addEventListener("submit", (event) => this.#save(event));
    this.#form.addEventListener("click", ({ target }) => {
      if (!target.closest("[role=option]")) return;
      this.#choose(target.closest("[role=option]"));
      this.#form.requestSubmit();
    });
  }

  get #box() {
    return this.#form.querySelector("input");
  }

  get #shown() {
    return [...this.#form.querySelectorAll("[role=option]:not([hidden])")];
  }

  get #chosen() {
    return this.#form.querySelector('[aria-selected="true"]');
  }

  async start() {
    const cell = (this.#cell = this.panel.name);
    // After the writes before it, so that a field which was just filled is offered as filled.
    const asked = this.client.settled().then(() => request(`${this.client.url}/cells/${cell}/offers`, { fields: {} }));
    const typed = await this.panel.waitFor(asked);
    const { ok, body, refusal } = await asked;
    if (!ok) return showStatus(refusal, "warn");
    this.#form.innerHTML = body.dialog;
    this.#box.value = typed;
    openDialog("mapping");
    this.#narrow();
  }

  /** Typing never chooses a new field, so that a slip adds none. */
  #narrow() {
    const typed = this.#box.value.trim();
    const words = folded(typed).split(" ");
    const fields = [...this.#form.querySelectorAll("[data-field]")];
    for (const each of fields) each.hidden = !words.every((word) => folded(each.dataset.label).includes(word));
    const named = (label) => fields.find(({ dataset }) => folded(dataset.label) === folded(label));
    const offer = this.#form.querySelector("#new-field-offer");
    if (offer) {
      offer.dataset.label = offer.querySelector("strong").textContent = typed || offer.dataset.line;
      offer.hidden = Boolean(named(offer.dataset.label));
    }
    this.#choose(named(typed) ?? fields.find(({ hidden }) => !hidden));
    this.#form.querySelector(".error").textContent = this.#shown.length ? "" : "No numeric field has that name.";
  }

  #choose(option) {
    this.#chosen?.removeAttribute("aria-selected");
    option?.setAttribute("aria-selected", "true");
    option?.scrollIntoView({ block: "nearest" });
    this.#box.setAttribute("aria-activedescendant", option?.id ?? "");
  }

  #step(event) {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!by) return;
    event.preventDefault();
    this.#box.focus();
    const shown = this.#shown;
    this.#choose(shown.at((this.#chosen ? shown.indexOf(this.#chosen) + by : Math.min(by, 0)) % shown.length));
  }

  async #save(event) {
    event.preventDefault();
    const button = this.#form.querySelector(".primary");
    const error = this.#form.querySelector(".error");
    if (button.disabled) return;
    if (!this.#chosen) return (error.textContent ||= "Choose with the arrow keys first.");
    const { field, label } = this.#chosen.dataset;
    const dialog = this.#form.closest("dialog");
    // The reviewer goes on at once, as after any other save.
    if (field) {
      dialog.close();
      return this.client.write(`fields/${field}/from-cell`, { cell: this.#cell });
    }
    button.disabled = true;
    const { ok, refusal } = await this.client.send(`cells/${this.#cell}/new-field`, { label });
    error.textContent = refusal;
    button.disabled = false;
    if (ok) dialog.close();
  }
}

function folded(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}
