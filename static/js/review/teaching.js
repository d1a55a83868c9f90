// Teaching a table: a box is dragged round it on the page, and its columns are named in a dialog.

import { request } from "../http.js";
import { openDialog } from "./dialogs.js";
import { hideStatus, showStatus } from "./status-line.js";

const PROMPT = "Drag a box round the printed table, with its headings. Esc cancels.";

export class Teaching {
  #table = null;
  #form = document.getElementById("teach-form");

  constructor({ panel, client }) {
    Object.assign(this, { panel, client });
    panel.addEventListener("select", () => this.stop());
    this.#form.addEventListener("change", ({ target }) => this.#changed(target));
    this.#form.addEventListener("submit", (event) => this.#save(event));
  }

  /** True while a box is awaited. */
  get isOn() {
    return document.body.classList.contains("teaching");
  }

  start() {
    this.#table = this.panel.table.dataset.name;
    document.body.classList.add("teaching");
    showStatus(PROMPT, "info", { lasting: true });
  }

  /** Returns whether it was on. */
  stop() {
    const { isOn } = this;
    document.body.classList.remove("teaching");
    hideStatus(PROMPT);
    return isOn;
  }

  async take({ page, box }) {
    if (box[0] === box[2]) return showStatus(PROMPT, "info", { lasting: true });
    const fields = { place: JSON.stringify({ page, box }) };
    const { ok, body, refusal } = await request(`${this.client.url}/tables/${this.#table}/dragged`, { fields });
    if (!this.isOn) return;
    if (!ok) return showStatus(`${refusal} Drag again, or press Esc.`, "warn");
    this.stop();
    this.#form.innerHTML = body.dialog;
    this.#changed();
    openDialog("teach");
  }

  /** Shows the chosen direction, and greys what is left out. A name can be on only one column. */
  #changed(control) {
    const direction = new FormData(this.#form).get("direction");
    for (const layout of this.#form.querySelectorAll("[data-direction]")) {
      layout.hidden = layout.disabled = layout.dataset.direction !== direction;
      const names = [...layout.querySelectorAll("select")];
      if (names.includes(control))
        for (const other of names) if (other !== control && other.value === control.value) other.value = "";
      for (const row of layout.querySelector("tbody").rows) {
        const isTaken = row.querySelector("input").checked;
        names.forEach(({ value }, index) => row.cells[index + 1].classList.toggle("left-out", !isTaken || !value));
      }
    }
  }

  async #save(event) {
    event.preventDefault();
    const button = this.#form.querySelector(".primary");
    if (button.disabled) return;
    button.disabled = true;
    const data = new FormData(this.#form);
    const boxes = [...this.#form.querySelectorAll("fieldset:not([disabled]) tbody input")];
    const taken = {
      ...JSON.parse(data.get("place")),
      direction: data.get("direction"),
      columns: Object.fromEntries(data.getAll("column").flatMap((name, index) => (name ? [[name, index]] : []))),
      left_out: boxes.flatMap(({ checked }, index) => (checked ? [] : index)),
      extend: data.get("extend") === "true",
    };
    const { ok, refusal } = await this.client.send(`tables/${this.#table}/teach`, { taken: JSON.stringify(taken) });
    this.#form.querySelector(".error").textContent = refusal;
    button.disabled = false;
    if (ok) this.#form.closest("dialog").close();
  }
}
