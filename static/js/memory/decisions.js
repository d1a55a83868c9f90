// The second step of trusting what breaks values.
//
// [data-broken="2"]   on a form or a ticked box: how many values its backtest breaks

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
