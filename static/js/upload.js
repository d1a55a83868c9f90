// Files dropped anywhere on the page, or chosen in the dialog: each is sent by itself and followed until it is read.

import { droppedFiles } from "./dropped-files.js";
import { csrfToken, failureMessage, parseHtml, request } from "./http.js";

const AT_ONCE = 2;
const WATCH_MS = 700;
const MOST_WATCHED = 60;
const STATES = {
  sending: "to send",
  reading: "being read",
  ready: "ready",
  untyped: "of no known type",
  approved: "approved",
  rejected: "rejected",
  refused: "not read",
};

const dialog = document.getElementById("upload");
const form = dialog.querySelector("form");
const receipts = document.getElementById("receipts");
const retryAll = document.getElementById("retry-all");
const waiting = [];
let sending = 0;

const fromTemplate = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);
const inState = (state) => [...receipts.querySelectorAll(`[data-state="${state}"]`)];
const retryButtons = () => [...receipts.querySelectorAll("[data-retries]")];

function add(files) {
  if (!dialog.open) dialog.showModal();
  const limit = Number(dialog.dataset.limitMb);
  for (const { name, file, refusal } of files) {
    const row = receipts.appendChild(sendingRow(name ?? file.name));
    receipts.hidden = false;
    if (refusal) refuse(row, refusal);
    else if (file.size > limit * 2 ** 20)
      refuse(row, `The file is larger than the limit of ${limit.toLocaleString("en")} MB.`);
    else waiting.push({ row, body: withOptions(file) });
  }
  sendNext();
}

function sendingRow(name) {
  const row = fromTemplate("sending-template");
  row.firstElementChild.textContent = name;
  return row;
}

function withOptions(file) {
  const body = new FormData(form);
  body.set("file", file);
  return body;
}

function sendNext() {
  while (sending < AT_ONCE && waiting.length) send(waiting.shift());
  showCounts();
}

// Not fetch, which cannot tell how much has been sent.
function send({ row, body }) {
  const xhr = new XMLHttpRequest();
  sending += 1;
  xhr.open("POST", dialog.dataset.url);
  xhr.responseType = "json";
  xhr.setRequestHeader("X-CSRFToken", csrfToken());
  xhr.setRequestHeader("HX-Request", "true");
  xhr.upload.addEventListener(
    "progress",
    ({ loaded, total }) => (row.querySelector("progress").value = loaded / (total || 1)),
  );
  xhr.addEventListener("loadend", () => {
    if (xhr.response?.rows) row.replaceWith(parseHtml(xhr.response.rows));
    // The server refuses only the options outright, so that file goes again with them as they are by then.
    else if (xhr.response?.refusal) offerRetry(row, xhr.response.refusal, () => withOptions(body.get("file")));
    else offerRetry(row, failureMessage(xhr.status), () => body);
    sending -= 1;
    sendNext();
    if (!sending) htmx.trigger(document.body, "uploaded");
  });
  xhr.send(body);
}

function refuse(row, reason) {
  const status = row.querySelector(".upload-status");
  status.dataset.state = "refused";
  status.classList.add("text-danger");
  status.textContent = reason;
}

function offerRetry(row, reason, bodyOf) {
  refuse(row, reason);
  const button = row.querySelector(".upload-status").appendChild(fromTemplate("retry-template"));
  button.addEventListener("click", () => {
    const again = sendingRow(row.firstElementChild.textContent);
    row.replaceWith(again);
    waiting.push({ row: again, body: bodyOf() });
    sendNext();
  });
}

function showCounts() {
  retryAll.hidden = retryButtons().length < 2;
  const parts = Object.entries(STATES).filter(([state]) => inState(state).length);
  document.getElementById("upload-counts").textContent = parts
    .map(([state, word]) => `${inState(state).length} ${word}`)
    .join(" · ");
}

async function watch() {
  const statuses = inState("reading").slice(0, MOST_WATCHED);
  if (dialog.open && statuses.length) {
    const query = new URLSearchParams(statuses.map(({ dataset }) => ["id", dataset.document]));
    const { ok, body } = await request(`${dialog.dataset.progressUrl}?${query}`);
    for (const status of ok ? statuses : []) status.replaceWith(parseHtml(body.statuses[status.dataset.document]));
    showCounts();
  }
  setTimeout(watch, WATCH_MS);
}

document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
document.addEventListener(
  "dragleave",
  ({ relatedTarget }) => relatedTarget || document.body.classList.remove("dropping"),
);
document.addEventListener("drop", async (event) => {
  document.body.classList.remove("dropping");
  const items = [...event.dataTransfer.items].filter(({ kind }) => kind === "file");
  // Another form's box for a file takes its own.
  if (!items.length || (event.target.type === "file" && event.target.form !== form)) return;
  event.preventDefault();
  add(await droppedFiles(items));
});
form.querySelector("[type=file]").addEventListener("change", ({ target }) => {
  add([...target.files].map((file) => ({ file })));
  target.value = "";
});
retryAll.addEventListener("click", () => retryButtons().forEach((button) => button.click()));
form.addEventListener("submit", (event) => event.preventDefault());
document.getElementById("expect-another")?.addEventListener("click", () => {
  document.getElementById("expected").appendChild(fromTemplate("expected-template")).querySelector("select").focus();
});
dialog.addEventListener("close", () => htmx.trigger(document.body, "uploaded"));
addEventListener("beforeunload", (event) => sending && event.preventDefault());
watch();
