// A scrolling column of page pictures. Only pages near the window exist as elements, so length costs nothing.
// A mark is {page, box, kind}. The viewer sends "move" whenever the page in view or the zoom may have changed.

import { arrange, inColumn, pageAt, span } from "./layout.js";
import { imageQuery, PageView } from "./page-view.js";

const ZOOMS = [0.5, 0.67, 0.8, 1, 1.25, 1.5, 2, 3];
const MARGIN = 36;
const PINCH_STEP = 25;
// In pixels a point. A page below TOO_SMALL, such as a double page that fits the width, is zoomed to LEGIBLE.
const TOO_SMALL = 0.9;
const LEGIBLE = 1.3;

export class Viewer extends EventTarget {
  zoom = 1;
  #zoomChosen = false;
  #pinched = 0;
  #pageViews = new Map();
  #layers = new Map();
  #frames = [];
  #width = 0;

  /** `sizes` holds each page's width and height in points, and the clockwise rotation to start with. */
  constructor(scroller, sizes) {
    super();
    this.scroller = scroller;
    this.column = scroller.firstElementChild;
    this.pagesUrl = scroller.dataset.pagesUrl;
    this.sizes = sizes;
    this.rotations = sizes.map(([, , rotation]) => rotation);
    this.#arrange();
    scroller.addEventListener("scroll", () => this.#showNearbyPages(), { passive: true });
    scroller.addEventListener("wheel", (event) => this.#pinch(event), { passive: false });
    new ResizeObserver(() => this.#rearrange()).observe(scroller);
  }

  get page() {
    return pageAt(this.#frames, this.scroller.scrollTop + this.scroller.clientHeight * 0.4);
  }

  goTo(page) {
    const frame = this.#frames[Math.min(Math.max(page, 1), this.sizes.length) - 1];
    this.scroller.scrollTop = frame.top - 8;
    this.#showNearbyPages({ atOnce: true });
  }

  /** Bring the first mark into view, with as many of the others as fit. The page stays still if it already shows them. */
  reveal([main, ...context]) {
    // The width may have changed just now, and the observer reports it only later.
    if (this.#width !== this.scroller.clientWidth) this.#arrange();
    if (!this.#zoomChosen) this.#zoomToRead(main.page);
    const frame = this.#frames[main.page - 1];
    const { scrollTop, scrollLeft, clientHeight, clientWidth } = this.scroller;
    const boxes = [main, ...context].filter(({ page }) => page === main.page).map(({ box }) => inColumn(frame, box));
    const [top, bottom] = span(
      boxes.map((box) => [box.top, box.bottom]),
      clientHeight - 2 * MARGIN,
    );
    const [left, right] = span(
      boxes.map((box) => [box.left, box.right]),
      clientWidth - MARGIN,
    );
    if (top < scrollTop + MARGIN / 2 || bottom > scrollTop + clientHeight - MARGIN / 2) {
      const centred = (top + bottom - clientHeight) / 2;
      this.scroller.scrollTop = Math.max(centred, Math.min(frame.top - 8, top - MARGIN));
    }
    if (left < scrollLeft || right > scrollLeft + clientWidth)
      this.scroller.scrollLeft = (left + right - clientWidth) / 2;
    this.#showNearbyPages({ atOnce: true });
  }

  /** Replace one layer's marks. */
  draw(layer, marks) {
    this.#layers.set(layer, marks);
    for (const [number, pageView] of this.#pageViews) pageView.draw(layer, marks);
  }

  /** Zoom in (1) or out (-1), or go back to fitting the width (0). */
  stepZoom(step) {
    this.#zoomChosen = true;
    this.zoom = step ? (ZOOMS[ZOOMS.indexOf(this.zoom) + step] ?? this.zoom) : 1;
    this.#rearrange();
  }

  rotate() {
    const page = this.page;
    this.rotations[page - 1] = (this.rotations[page - 1] + 90) % 360;
    this.#arrange();
    this.goTo(page);
  }

  /** Returns a function that brings back the present zoom, rotations and place. */
  remember() {
    const [zoom, chosen, rotations] = [this.zoom, this.#zoomChosen, [...this.rotations]];
    const { scrollTop, scrollLeft } = this.scroller;
    return () => {
      [this.zoom, this.#zoomChosen, this.rotations] = [zoom, chosen, rotations];
      this.#arrange();
      this.scroller.scrollTo(scrollLeft, scrollTop);
      this.#showNearbyPages();
    };
  }

  imageUrl(page) {
    return `${this.pagesUrl}${page}.webp${imageQuery(this.#frames[page - 1])}`;
  }

  /** How this window would most likely ask for a page of another document. */
  get imageQuery() {
    return imageQuery(this.#frames[0]);
  }

  #zoomToRead(page) {
    const fitted = this.#frames[page - 1].scale / this.zoom;
    const zoom = fitted < TOO_SMALL ? (ZOOMS.find((each) => each * fitted >= LEGIBLE) ?? ZOOMS.at(-1)) : 1;
    if (zoom === this.zoom) return;
    this.zoom = zoom;
    this.#arrange();
  }

  /** A pinch on a touchpad arrives as many small turns of the wheel with Control held. */
  #pinch(event) {
    if (!event.ctrlKey) return;
    event.preventDefault();
    this.#pinched -= event.deltaY;
    if (Math.abs(this.#pinched) < PINCH_STEP) return;
    this.stepZoom(Math.sign(this.#pinched));
    this.#pinched = 0;
  }

  #arrange() {
    this.#width = this.scroller.clientWidth;
    const { frames, width, height } = arrange(this.sizes, this.rotations, this.#width, this.zoom);
    this.#frames = frames;
    Object.assign(this.column.style, { width: `${width}px`, height: `${height}px` });
    for (const [number, pageView] of this.#pageViews) pageView.place(frames[number - 1]);
  }

  /** Lay the pages out again, keeping the point at the middle of the window where it is. */
  #rearrange() {
    const { scroller } = this;
    const atTop = scroller.scrollTop === 0;
    const middle = scroller.scrollTop + scroller.clientHeight / 2;
    const index = pageAt(this.#frames, middle) - 1;
    const down = (middle - this.#frames[index].top) / this.#frames[index].height;
    const across = (scroller.scrollLeft + scroller.clientWidth / 2) / scroller.scrollWidth;
    this.#arrange();
    const frame = this.#frames[index];
    scroller.scrollTop = atTop ? 0 : frame.top + down * frame.height - scroller.clientHeight / 2;
    scroller.scrollLeft = across * scroller.scrollWidth - scroller.clientWidth / 2;
    this.#showNearbyPages();
  }

  #showNearbyPages({ atOnce = false } = {}) {
    const { scrollTop, clientHeight } = this.scroller;
    const [first, firstSeen, lastSeen, last] = [-1, 0, 1, 2].map((screens) =>
      pageAt(this.#frames, scrollTop + screens * clientHeight),
    );
    for (const [number, pageView] of this.#pageViews) {
      if (number >= first && number <= last) continue;
      pageView.remove();
      this.#pageViews.delete(number);
    }
    for (let number = first; number <= last; number++) {
      const pageView = this.#pageViews.get(number) ?? this.#mount(number);
      pageView.load(this.imageUrl(number), { atOnce: atOnce && number >= firstSeen && number <= lastSeen });
    }
    this.dispatchEvent(new Event("move"));
  }

  #mount(number) {
    const pageView = new PageView(number);
    pageView.place(this.#frames[number - 1]);
    for (const [layer, marks] of this.#layers) pageView.draw(layer, marks);
    this.column.append(pageView.element);
    this.#pageViews.set(number, pageView);
    return pageView;
  }
}
