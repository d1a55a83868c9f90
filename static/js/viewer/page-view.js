// One page on screen: its picture, and layers of marks above it.

// The wait before a picture is requested, so that the server renders no page that is only scrolled past.
const SETTLE_MS = 90;
const RETRY_MS = 3000;
const SHARP_ABOVE_PIXELS_PER_POINT = 2.3;

export function imageQuery(frame) {
  return frame.scale * devicePixelRatio > SHARP_ABOVE_PIXELS_PER_POINT ? "?sharp" : "";
}

export class PageView {
  #timer;
  #layers = new Map();

  constructor(number) {
    this.number = number;
    this.element = document.getElementById("page-view-template").content.firstElementChild.cloneNode(true);
    this.paper = this.element.querySelector(".paper");
    this.image = this.element.querySelector("img");
    this.element.dataset.page = this.paper.dataset.page = number;
    this.image.alt = `Page ${number}`;
    this.image.addEventListener("load", () => (this.element.dataset.state = "loaded"));
    this.image.addEventListener("error", () => {
      this.element.dataset.state = "failed";
      this.#timer = setTimeout(() => this.image.setAttribute("src", this.image.getAttribute("src")), RETRY_MS);
    });
  }

  place({ left, top, width, height, rotation }) {
    const [across, down] = rotation % 180 ? [height, width] : [width, height];
    Object.assign(this.element.style, {
      left: `${left}px`,
      top: `${top}px`,
      width: `${width}px`,
      height: `${height}px`,
    });
    Object.assign(this.paper.style, {
      left: `${(width - across) / 2}px`,
      top: `${(height - down) / 2}px`,
      width: `${across}px`,
      height: `${down}px`,
      rotate: `${rotation}deg`,
    });
  }

  load(url, { atOnce }) {
    if (this.image.getAttribute("src") === url) return;
    clearTimeout(this.#timer);
    if (atOnce) this.image.src = url;
    else this.#timer = setTimeout(() => (this.image.src = url), SETTLE_MS);
  }

  draw(layer, marks) {
    for (const element of this.#layers.get(layer) ?? []) element.remove();
    this.#layers.set(layer, marks.filter(({ page }) => page === this.number).map(markElement));
    this.paper.append(...this.#layers.get(layer));
  }

  remove() {
    clearTimeout(this.#timer);
    this.image.removeAttribute("src");
    this.element.remove();
  }
}

function markElement({ kind, box: [left, top, right, bottom] }) {
  const element = document.createElement("div");
  element.className = `mark mark-${kind}`;
  Object.assign(element.style, {
    left: `${left * 100}%`,
    top: `${top * 100}%`,
    width: `${(right - left) * 100}%`,
    height: `${(bottom - top) * 100}%`,
  });
  return element;
}
