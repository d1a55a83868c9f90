// What every form shares: it acts once, and Enter in an input does what that input is for.
//
// On a tick box, or in a form with several submit buttons, Enter does nothing unless the input, or something round it,
// has one of these:
//
// [data-enter-presses="selector"]   Enter presses that button
// [data-enter-focuses="selector"]   Enter submits nothing, and moves to that control

const isSubmit = (control) => control?.type === "submit" && control.form;

// The server gives a form that is sent again its first answer. The Back button shows the same form again, perhaps long
// after, so each showing of a page marks its forms as new.
const newShowing = () => crypto.getRandomValues(new Uint32Array(2)).join("-");
let showing = newShowing();
addEventListener("pageshow", ({ persisted }) => persisted && (showing = newShowing()));
addEventListener("formdata", ({ target, formData }) => {
  if (target.getAttribute("method") === "post") formData.set("page_showing", showing);
});

// A double click's second half submits nothing. If the first half has already led to this page, it does nothing at all.
let followsAForm = performance.getEntriesByType("navigation")[0]?.redirectCount > 0;
addEventListener(
  "click",
  (event) => {
    if (event.detail <= 1) followsAForm = false;
    else if (followsAForm || isSubmit(event.target.closest("button"))) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  { capture: true },
);

// On the window, so that a page's own keys come first.
addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key !== "Enter" || event.isComposing || event.defaultPrevented || target.matches("textarea")) return;
  // Enter, held down, must not go on to press the button that it has moved to.
  if (event.repeat) return event.preventDefault();
  if (!target.form || !target.matches("input:not([type=file]), select")) return;
  const { enterPresses, enterFocuses } = target.closest("[data-enter-presses], [data-enter-focuses]")?.dataset ?? {};
  const selector = enterPresses ?? enterFocuses;
  const isUnclear = target.type === "checkbox" || [...target.form.elements].filter(isSubmit).length > 1;
  if (selector || isUnclear) event.preventDefault();
  if (!selector) return;
  const control = target.closest("form, article").querySelector(selector);
  if (enterPresses) control.click();
  else control.focus();
});
