// The error banner at the top of the page, and the passing messages in its corner.

const banner = document.getElementById("banner");
const toasts = document.getElementById("toasts");
const SHORTEST_MS = 2500;
const READING_MS_PER_CHARACTER = 60;

export function timeToRead(text) {
  return SHORTEST_MS + text.trim().length * READING_MS_PER_CHARACTER;
}

export function showBanner(text) {
  banner.querySelector("div").textContent = text;
  banner.hidden = false;
}

export function hideBanner() {
  banner.hidden = true;
}

/** Good news leaves by itself once it could have been read. Warnings stay until dismissed. */
function expireToasts() {
  for (const toast of toasts.querySelectorAll(".ok, .info")) {
    setTimeout(() => toast.remove(), timeToRead(toast.textContent));
  }
}

expireToasts();
new MutationObserver(expireToasts).observe(toasts, { childList: true });

document.addEventListener("click", (event) => {
  const notice = event.target.closest("[data-dismisses]")?.closest(".notice");
  if (notice === banner) hideBanner();
  else notice?.remove();
});
