// Groups and reorders a type's fields. The list's lines are the form, so moving them is all there is to do.

const form = document.getElementById("field-order");
const list = form.querySelector(".order-lines");
const menu = document.getElementById("move-to");

const lines = () => [...list.children];
const isHeading = (line) => line.matches(".heading");
const controlOf = (line) => line?.querySelector("[data-focus]");
const nameOf = (line) => (isHeading(line) ? controlOf(line).value : line.querySelector("label").textContent);
const ticked = () => lines().filter((line) => controlOf(line).checked);
const arrangement = () => JSON.stringify(["kind", "text"].map((name) => new FormData(form).getAll(name)));
const say = (text) => (document.getElementById("order-status").textContent = text);

/** The first heading below this line, or with no line the first of all. Null stands for the end of the list. */
function headingAfter(line) {
  return lines().slice(lines().indexOf(line) + 1).find(isHeading) ?? null;
}

function headingAbove(line) {
  return lines().slice(0, lines().indexOf(line)).findLast(isHeading);
}

/** What moves with a line: a heading's fields, or all the ticked ones. */
function movingWith(line) {
  if (!isHeading(line)) return controlOf(line).checked ? ticked() : [line];
  const end = headingAfter(line);
  return lines().slice(lines().indexOf(line), end ? lines().indexOf(end) : undefined);
}

function focusOn(line) {
  controlOf(line)?.focus();
}

function put(moving, before, focused = moving[0]) {
  while (moving.includes(before)) before = before.nextElementSibling;
  for (const line of moving) list.insertBefore(line, before);
  focusOn(focused);
  const [first, above] = [moving[0], moving[0].previousElementSibling];
  const what = moving.length > 1 && !isHeading(first) ? `${moving.length} fields are` : `“${nameOf(first)}” is`;
  say(`${what} now ${above ? `below “${nameOf(above) || "the new heading"}”` : "first"}.`);
}

/** A field passes one line, and a group passes one group. */
function move(line, isUp) {
  const moving = movingWith(line);
  const neighbour = isUp ? moving[0].previousElementSibling : moving.at(-1).nextElementSibling;
  if (!neighbour) return;
  if (!isHeading(line)) return put(moving, isUp ? neighbour : neighbour.nextElementSibling, line);
  const before = isUp ? headingAbove(line) : headingAfter(neighbour);
  if (before !== undefined) put(moving, before);
}

function addHeading(before) {
  const heading = document.getElementById("new-heading").content.firstElementChild.cloneNode(true);
  list.insertBefore(heading, before);
  focusOn(heading);
  return heading;
}

function removeHeading(line) {
  focusOn(line.nextElementSibling ?? line.previousElementSibling);
  line.remove();
}

/** To the end of a heading's group or, with no heading, of the fields that have none. */
function moveTickedTo(heading, focused) {
  const moving = ticked();
  put(moving, headingAfter(heading), focused);
  for (const line of moving) controlOf(line).checked = false;
}

function fillMenu() {
  const choices = [
    ...lines().filter(isHeading).map((each) => [nameOf(each) || "(no name)", () => moveTickedTo(each)]),
    ["No group", () => moveTickedTo()],
    ["A new group", (heading = addHeading(null)) => moveTickedTo(heading, heading)],
  ];
  const buttons = choices.map(([textContent, act]) =>
    Object.assign(document.createElement("button"), { type: "button", textContent, onclick: () => act() }),
  );
  const hint = Object.assign(document.createElement("p"), { textContent: "Tick some fields first." });
  menu.lastElementChild.replaceChildren(...(ticked().length ? buttons : [hint]));
}

let lastTicked;
function tick(line, isRange) {
  const ends = [line, isRange && lastTicked ? lastTicked : line].map((each) => lines().indexOf(each));
  for (const each of lines().slice(Math.min(...ends), Math.max(...ends) + 1))
    if (!isHeading(each)) controlOf(each).checked = controlOf(line).checked;
  lastTicked = line;
}

list.addEventListener("click", ({ target, shiftKey }) => {
  const line = target.closest("li");
  const does = target.closest("[data-does]")?.dataset.does;
  if (target.type === "checkbox") tick(line, shiftKey);
  else if (does === "heading") addHeading(line);
  else if (does === "remove") removeHeading(line);
  else if (does) move(line, does === "up");
});

list.addEventListener("keydown", (event) => {
  const { key, altKey, shiftKey, ctrlKey, metaKey, target } = event;
  const line = target.closest("li");
  if (ctrlKey || metaKey || event.isComposing) return;
  if (key === "ArrowUp" || key === "ArrowDown") {
    const next = key === "ArrowUp" ? line.previousElementSibling : line.nextElementSibling;
    if (altKey) move(line, key === "ArrowUp");
    else focusOn(next);
    for (const each of shiftKey && !altKey ? [line, next] : [])
      if (each && !isHeading(each)) controlOf(each).checked = true;
  } else if (key === "Enter" && isHeading(line)) focusOn(line.nextElementSibling);
  else if (key.toLowerCase() === "h" && !altKey && !isHeading(line)) addHeading(line);
  else return;
  event.preventDefault();
});

// The list is one stop for Tab, so that the tools above it are one Shift+Tab away.
function keepOneStop(focused) {
  for (const line of lines()) controlOf(line).tabIndex = line === focused ? 0 : -1;
}
list.addEventListener("focusin", ({ target }) => keepOneStop(target.closest("li")));
keepOneStop(list.firstElementChild);

let dragged, dropBefore;
function markDrop(before) {
  dropBefore = before;
  for (const line of lines()) line.classList.toggle("drop-above", line === before);
  list.classList.toggle("drop-last", before === null);
}
list.addEventListener("dragstart", ({ target }) => (dragged = target.closest?.("[draggable]")?.closest("li")));
list.addEventListener("dragover", (event) => {
  const line = event.target.closest("li");
  if (!dragged || !line) return;
  event.preventDefault();
  const { top, height } = line.getBoundingClientRect();
  const before = event.clientY < top + height / 2 ? line : line.nextElementSibling;
  // A group lands only between groups.
  markDrop(isHeading(dragged) && before && !isHeading(before) ? headingAfter(before) : before);
});
list.addEventListener("drop", (event) => {
  if (!dragged) return;
  event.preventDefault();
  put(movingWith(dragged), dropBefore, dragged);
});
list.addEventListener("dragend", () => markDrop((dragged = undefined)));

menu.firstElementChild.addEventListener("click", fillMenu);
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  form.requestSubmit();
});

let saved = arrangement();
form.addEventListener("submit", () => (saved = arrangement()));
addEventListener("beforeunload", (event) => saved !== arrangement() && event.preventDefault());
form.querySelector(".order-tools a").addEventListener("click", () => (saved = arrangement()));
