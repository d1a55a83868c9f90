// Behaviour that any page can ask for with a data attribute. The stylesheets' headers list them.

import { writeCookie } from "./cookies.js";
import "./forms.js";
import { csrfToken, failureMessage } from "./http.js";
import { hideBanner, showBanner } from "./messages.js";

function switchTheme() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const current = ["light", "dark"].includes(root.dataset.theme) ? root.dataset.theme : system;
  const wanted = current === "dark" ? "light" : "dark";
  root.dataset.theme = wanted === system ? "system" : wanted;
  writeCookie("theme", root.dataset.theme);
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll("details.menu[open]")) menu.open = menu === except;
}

function openMarkedDialogs() {
  for (const dialog of document.querySelectorAll("dialog[data-open]")) {
    delete dialog.dataset.open;
    dialog.showModal();
  }
}

document.addEventListener("click", ({ target }) => {
  closeMenus(target.closest("summary")?.parentElement);
  if (target.closest("[data-switches-theme]")) switchTheme();
  if (target.closest("[data-closes]")) target.closest("dialog").close();
  const opener = target.closest("[data-opens]");
  if (opener) document.getElementById(opener.dataset.opens).showModal();
});

document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") closeMenus();
});

document.addEventListener("change", ({ target }) => {
  if (target.dataset.selects) {
    for (const box of target.form.elements) if (box.name === target.dataset.selects) box.checked = target.checked;
  }
  if (target.form?.hasAttribute("data-autosubmit")) target.form.requestSubmit();
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-CSRFToken"] = csrfToken();
});
for (const failure of ["htmx:responseError", "htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(failure, ({ detail }) => showBanner(failureMessage(detail.xhr.status)));
}
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.successful) hideBanner();
});
document.addEventListener("htmx:afterSettle", openMarkedDialogs);
openMarkedDialogs();
