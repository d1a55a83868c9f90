// The queue's keys and selection. The list refreshes itself, except while rows are ticked.

import { letterKeys } from "./cookies.js";

const ticked = () => document.querySelectorAll("input[name=documents]:checked").length;

function moveFocus(by) {
  const links = [...document.querySelectorAll(".row-link")];
  const at = links.indexOf(document.activeElement.closest("tr")?.querySelector(".row-link"));
  links[Math.max(0, at + by)]?.focus();
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const typing = target.matches("input:not([type=checkbox]), select, textarea");
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  if (typing && !(key === "ArrowDown" && target.type === "search")) return;
  if (key.length === 1 && !letterKeys.on) return;
  const step = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 }[key.length === 1 ? key.toLowerCase() : key];
  const control = [...document.querySelectorAll("[data-key]")].find(({ dataset }) => dataset.key === key.toLowerCase());
  if (!step && !control) return;
  event.preventDefault();
  if (step) moveFocus(step);
  else if (control.matches("input")) control.select();
  else if (!event.repeat) control.click();
});

// On the window, so that it runs after a "select all" box has ticked the rest.
addEventListener("change", () => {
  const count = document.getElementById("selected-count");
  if (count) count.textContent = `${ticked()} selected`;
});

document.addEventListener("htmx:beforeRequest", (event) => {
  if (event.target.id === "results" && (document.hidden || ticked())) event.preventDefault();
});
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.requestConfig.elt.id === "results" && ticked()) detail.shouldSwap = false;
});
