// The hint stays dismissed until the browser is closed.

import { writeCookie } from "./cookies.js";

document.addEventListener("click", ({ target }) => {
  if (!target.closest("#demo-hint button")) return;
  writeCookie("demo_hint_dismissed", 1, { lasting: false });
  document.getElementById("demo-hint").remove();
});
