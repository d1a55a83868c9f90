// The list of fields. The server draws it; this keeps track of which field is selected.
// It sends "select" when another field is chosen, and "leaving" and "drawn" round each redraw.

import { parseHtml } from "../http.js";

export class Panel extends EventTarget {
  name = null;
  #html = this.element.outerHTML;

  get element() {
    return document.getElementById("panel");
  }

  get version() {
    return Number(this.element.dataset.version);
  }

  /** The last version that did more than follow memory. */
  get editedVersion() {
    return Number(this.element.dataset.editedVersion);
  }

  /** The field to open on: one that changed after somebody had seen it, or else one with a problem of its own. */
  get mostPressing() {
    const { cards } = this;
    const own = cards.filter((card) => isFlagged(card) && !("routine" in card.dataset));
    const changed = cards.find((card) => "secondLook" in card.dataset);
    return changed ?? own.find(failsCheck) ?? own[0] ?? this.nextObjection() ?? cards[0];
  }

  /** The fields that Errata has changed or flagged since that version. */
  movedSince(version) {
    return this.cards.filter((card) => Number(card.dataset.movedIn) > version);
  }

  get editable() {
    return "editable" in this.element.dataset;
  }

  get cards() {
    return [...this.element.querySelectorAll(".field-card")];
  }

  get card() {
    return this.cardOf(this.name);
  }

  cardOf(name) {
    return this.cards.find((card) => card.dataset.name === name);
  }

  select(card) {
    if (!card) return;
    this.name = card.dataset.name;
    this.#expand();
    this.focus();
    this.dispatchEvent(new Event("select"));
    card.scrollIntoView({ block: "nearest" });
  }

  step(by) {
    this.select(this.cards[this.cards.indexOf(this.card) + by]);
  }

  nextFlagged() {
    return this.#following().find(isFlagged);
  }

  /** Once no flag is left, what still stands in the way of approval is a failed check. */
  nextObjection() {
    return this.nextFlagged() ?? this.#following().find(failsCheck);
  }

  focus() {
    const line = this.card?.querySelector(".field-line");
    if (line) line.focus({ preventScroll: true });
    else document.activeElement.blur();
  }

  redraw(html) {
    this.#html = html;
    const old = this.element;
    const { scrollTop } = old.querySelector("#field-scroller");
    const hadFocus = old.contains(document.activeElement);
    this.dispatchEvent(new Event("leaving"));
    old.replaceWith(parseHtml(html));
    htmx.process(this.element);
    if (!this.card) this.name = this.cards[0]?.dataset.name;
    this.#expand();
    if (hadFocus) this.focus();
    this.dispatchEvent(new Event("drawn"));
    this.element.querySelector("#field-scroller").scrollTop = scrollTop;
    this.card?.scrollIntoView({ block: "nearest" });
  }

  /** Back to what the server last sent. */
  revert() {
    this.redraw(this.#html);
  }

  /** The fields after the selected one, going round the end of the list. */
  #following() {
    const { cards } = this;
    const after = cards.indexOf(this.card) + 1;
    return [...cards.slice(after), ...cards.slice(0, after)];
  }

  #expand() {
    for (const card of this.cards) {
      const selected = card.dataset.name === this.name;
      const line = card.querySelector(".field-line");
      card.classList.toggle("selected", selected);
      card.querySelector(".field-about").hidden = !selected;
      line.setAttribute("aria-expanded", selected);
      line.tabIndex = selected ? 0 : -1;
    }
  }
}

export function isFlagged(card) {
  return ["flagged", "disputed"].includes(card.dataset.state);
}

function failsCheck(card) {
  return "fails" in card.dataset;
}

export function marksOf(card) {
  return card ? JSON.parse(card.dataset.marks) : [];
}

export function isNumeric(card) {
  return "numeric" in card.dataset;
}
