// What was dropped on the page, with folders opened. Each is {file}, or {name, refusal} when it cannot be sent.

// What systems and editors leave in folders, which nobody means to upload.
const SYSTEM_FILES = /^(\.|~\$|(thumbs\.db|desktop\.ini|__macosx)$)/i;
// A folder's other files are named and not sent, or each would have to be dismissed from the failed documents.
const WORTH_SENDING = /^[^.]*$|\.(pdf|png|jpe?g|tiff?|zip)$/i;

/** The items must be read before the drop event ends, so nothing may be awaited ahead of this call. */
export async function droppedFiles(items) {
  const files = items.map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? inFolder(entry) : { file: item.getAsFile() };
  });
  return (await Promise.all(files)).flat();
}

async function inFolder(folder) {
  const files = await under(folder);
  return files.length ? files : [{ name: folder.name, refusal: "The folder holds no files." }];
}

async function under(entry) {
  const { name } = entry;
  try {
    if (entry.isDirectory) return (await Promise.all((await entriesOf(entry)).map(under))).flat();
    if (!WORTH_SENDING.test(name)) return [{ name, refusal: "Left out: it is not a PDF, a picture or a ZIP." }];
    return [{ file: await new Promise((resolve, reject) => entry.file(resolve, reject)) }];
  } catch {
    return [{ name, refusal: "The browser could not open it. Check that it is still there and that you may read it." }];
  }
}

async function entriesOf(folder) {
  const reader = folder.createReader();
  const nextBatch = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  const entries = [];
  for (let batch = await nextBatch(); batch.length; batch = await nextBatch()) entries.push(...batch);
  return entries
    .filter(({ name }) => !SYSTEM_FILES.test(name))
    .sort((one, other) => one.name.localeCompare(other.name));
}
