// What memory's forms share: Enter in a reason's box, and the second step of trusting what breaks values.
//
// input[data-enter-presses="selector"]   Enter presses that button, and not the form's first
// input[data-enter-focuses="selector"]   Enter submits nothing, and moves to that control
// [data-broken="2"]                      on a form or a ticked box: how many values its backtest breaks

const TRUSTING = ["approve", "reconfirm"];
const dialog = document.getElementById("breaking");
let confirmed = false;

function brokenBy(form) {
  const ticked = [...form.elements].filter((box) => box.checked);
  return [form, ...ticked].reduce((sum, { dataset }) => sum + Number(dataset.broken ?? 0), 0);
}

function askAgain(button, broken) {
  const confirm = document.getElementById("breaking-confirm");
  document.getElementById("breaking-title").textContent = `This breaks ${broken} approved value${broken > 1 ? "s" : ""}`;
  confirm.textContent = `${button.firstChild.textContent} anyway`;
  confirm.onclick = () => {
    confirmed = true;
    button.form.requestSubmit(button);
    confirmed = false;
  };
  dialog.showModal();
}

document.addEventListener("submit", (event) => {
  const broken = brokenBy(event.target);
  if (confirmed || !broken || !TRUSTING.includes(event.submitter?.value)) return;
  event.preventDefault();
  askAgain(event.submitter, broken);
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key !== "Enter" || event.isComposing || target.matches("textarea")) return;
  // Enter, held down, must not go on to press the button that it has moved to.
  if (event.repeat) return event.preventDefault();
  const { enterPresses, enterFocuses } = target.dataset;
  if (!enterPresses && !enterFocuses) return;
  event.preventDefault();
  const control = target.closest("form, article").querySelector(enterPresses ?? enterFocuses);
  if (enterPresses) control.click();
  else control.focus();
});
