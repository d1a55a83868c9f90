// Keeps the recall's button saying how many documents are ticked.

document.addEventListener("change", ({ target }) => {
  const label = target.form?.querySelector("[data-ticked]");
  if (!label) return;
  const count = target.form.querySelectorAll("input[type=checkbox][name]:checked").length;
  label.textContent = `${count.toLocaleString("en")} document${count === 1 ? "" : "s"}`;
});
