// Taking values off the page: a click on a number, a date or a name, or a box dragged round one.

import { Figures } from "./figures.js";

const DRAG_PIXELS = 6;
const SETTLE_MS = 250;

export class Picker {
  #press = null;
  #hovered = null;
  /** While a pick waits for its page: a promise of whether anything was picked. */
  pending = null;

  /**
   * `onPick({page, box, adding})` hears of each pick, `onConfirm()` of a double click, and `onHint(text)` of a miss.
   * A pick that had to wait for its page is dropped if `purpose()` has changed meanwhile.
   */
  constructor(viewer, { enabled, purpose, wantsFigures, describe, onPick, onConfirm, onHint }) {
    Object.assign(this, { viewer, enabled, purpose, wantsFigures, describe, onPick, onConfirm, onHint });
    this.figures = new Figures(viewer.pagesUrl);
    this.tip = document.getElementById("figure-tip");
    const { column } = viewer;
    column.addEventListener("pointerdown", (event) => this.#down(event));
    column.addEventListener("pointermove", (event) => (this.#press ? this.#drag(event) : this.#hover(event)));
    column.addEventListener("pointerup", (event) => {
      const pick = this.#up(event).finally(() => this.pending === pick && (this.pending = null));
      this.pending = pick;
    });
    column.addEventListener("pointercancel", () => this.#endPress());
    column.addEventListener("pointerleave", () => this.#outline(null));
    column.addEventListener("dblclick", (event) => this.#confirm(event));
    let settling;
    viewer.addEventListener("move", () => {
      this.#outline(null);
      clearTimeout(settling);
      if (enabled()) settling = setTimeout(() => this.figures.on(viewer.page), SETTLE_MS);
    });
  }

  #down(event) {
    const point = pointOf(event);
    if (!point || event.button !== 0 || !this.enabled()) return;
    // Focus stays where it is, in the field list or the editor.
    event.preventDefault();
    event.target.setPointerCapture(event.pointerId);
    this.#press = { ...point, clientX: event.clientX, clientY: event.clientY };
  }

  #drag(event) {
    const press = this.#press;
    const point = pointOf(event);
    if (
      !point ||
      (!press.box && Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) < DRAG_PIXELS)
    )
      return;
    press.box = [
      Math.min(press.x, point.x),
      Math.min(press.y, point.y),
      Math.max(press.x, point.x),
      Math.max(press.y, point.y),
    ];
    this.#outline(null);
    this.viewer.draw("drag", [{ page: press.page, box: press.box, kind: "drag" }]);
  }

  async #up(event) {
    const press = this.#endPress();
    if (!press) return;
    const { page } = press;
    const purpose = this.purpose();
    let { unread, refusal } = await this.figures.on(page);
    if (unread) {
      ({ refusal } = await this.figures.recognise(page, () => this.onHint(`Reading the text of page ${page}…`)));
      this.onHint(`Page ${page} has been read.`);
    }
    if (refusal) return this.onHint(refusal, "warn");
    // For a text or a date, the server works out which words a click means.
    const point = [press.x, press.y, press.x, press.y];
    const box = press.box ?? (this.wantsFigures() ? (await this.figures.at(press))?.box : point);
    if (!box) return this.onHint("There is no number at that place. Click one, or type the value.");
    if (purpose !== this.purpose()) return;
    this.onPick({ page, box, adding: event.shiftKey });
    return true;
  }

  #endPress() {
    const press = this.#press;
    this.#press = null;
    this.viewer.draw("drag", []);
    return press;
  }

  async #confirm(event) {
    const point = pointOf(event);
    await this.pending;
    if (!point || event.shiftKey || !this.enabled()) return;
    if (!this.wantsFigures() || (await this.figures.at(point))) this.onConfirm();
  }

  async #hover(event) {
    const point = this.enabled() && this.wantsFigures() ? pointOf(event) : null;
    this.#outline(point && (await this.figures.at(point)), point?.page);
  }

  #outline(figure, page) {
    if (figure == this.#hovered) return;
    this.#hovered = figure;
    this.viewer.draw("hover", figure ? [{ page, box: figure.box, kind: "hover" }] : []);
    this.viewer.column.classList.toggle("over-figure", Boolean(figure));
    this.tip.textContent = figure ? this.describe(figure) : "";
    this.tip.hidden = !figure;
  }
}

/** The browser measures offsets in the paper's own frame, so they hold on a turned page too. */
function pointOf({ target, offsetX, offsetY }) {
  if (!target.matches(".paper")) return null;
  const within = (share) => Math.min(Math.max(share, 0), 1);
  return {
    page: Number(target.dataset.page),
    x: within(offsetX / target.offsetWidth),
    y: within(offsetY / target.offsetHeight),
  };
}
