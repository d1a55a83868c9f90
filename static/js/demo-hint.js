// The hint stays dismissed until the browser is closed.

document.addEventListener("click", ({ target }) => {
  if (!target.closest("#demo-hint button")) return;
  document.cookie = "demo_hint_dismissed=1; path=/; samesite=lax";
  document.getElementById("demo-hint").remove();
});
