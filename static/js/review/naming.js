// Naming the issuer from the page: its name is clicked, and then checked in the dialog that corrects the issuer.

import { request } from "../http.js";
import { openDialog } from "./dialogs.js";
import { mayLeave } from "./leaving.js";
import { hideStatus, showStatus } from "./status-line.js";

const PROMPT = "Click the issuer's name on the page, or drag round it. Esc cancels.";

export class Naming {
  constructor(review) {
    this.review = review;
    review.panel.addEventListener("select", () => this.stop());
  }

  /** True while a click is awaited. */
  get isOn() {
    return document.body.classList.contains("naming");
  }

  start() {
    document.getElementById("identify-dialog").close();
    this.review.teaching.stop();
    document.body.classList.add("naming");
    showStatus(PROMPT, "info", { lasting: true });
  }

  /** Returns whether it was on. */
  stop() {
    const { isOn } = this;
    document.body.classList.remove("naming");
    hideStatus(PROMPT);
    return isOn;
  }

  async take({ page, box }) {
    const fields = { place: JSON.stringify({ page, box }) };
    const { ok, body, refusal } = await request(`${this.review.client.url}/printed-name`, { fields });
    if (!this.isOn) return;
    if (!ok) return showStatus(`${refusal} Click again, or press Esc.`, "warn");
    this.stop();
    if (!(await mayLeave(this.review))) return;
    openDialog("identify");
    Object.assign(document.getElementById("issuer-name"), { value: body.name }).focus();
  }
}
