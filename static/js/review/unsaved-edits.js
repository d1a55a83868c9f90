// Edits that the server has not confirmed yet, by field. reviewapp/screens/review/unsaved_edits.py lists their kinds.
// They belong to their tab, whose session storage outlives a reload or a sign-in. A copy in local storage outlives the
// tab, and goes to the next tab that opens the document.

// How long other tabs get to say that they are still open.
const ROLL_CALL_MS = 500;

export class UnsavedEdits {
  #byField;
  #copyKey;
  #tabs;

  constructor(key) {
    this.key = key;
    // New for each page, because a duplicated tab starts with the same session storage.
    this.#copyKey = `${key}:${Math.random().toString(36).slice(2)}`;
    const { edits = {}, copyKey } = read(sessionStorage, key);
    this.#byField = new Map(Object.entries(edits));
    this.#store();
    if (copyKey) write(localStorage, copyKey, {});
    this.#tabs = new BroadcastChannel(key);
    this.#tabs.addEventListener("message", ({ data }) => {
      if (data.asks === this.#copyKey) this.#tabs.postMessage({ holds: this.#copyKey });
    });
    // Another tab may have taken the copy while this one was asleep.
    addEventListener("pagehide", () => this.#store());
  }

  get(name) {
    return this.#byField.get(name);
  }

  get names() {
    return [...this.#byField.keys()];
  }

  /** Null removes the field's edit. */
  set(name, edit) {
    if (edit) this.#byField.set(name, edit);
    else this.#byField.delete(name);
    this.#store();
  }

  /** Changes what the field's edit began from. It stays the same edit, which may be on its way to the server. */
  restart(name, from) {
    this.set(name, Object.assign(this.get(name), { from }));
  }

  /** Returns a function that takes back the edits made from now on. */
  remember() {
    const before = new Map(this.#byField);
    return () => this.names.forEach((name) => this.set(name, before.get(name)));
  }

  /** Takes the edits of tabs that have closed. A second edit of the same field waits for the next opening. */
  async recover() {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.key) && key !== this.#copyKey);
    const areOpen = await Promise.all(keys.map((key) => this.#isOpen(key)));
    for (const key of keys.filter((_, index) => !areOpen[index])) {
      const edits = Object.entries(read(localStorage, key));
      // An earlier release did not store what an edit began from, so any value counts as a change.
      for (const [, edit] of edits) if (edit.kind) edit.from ??= { note: "" };
      for (const [name, edit] of edits) if (!this.get(name)) this.set(name, edit);
      const left = edits.filter(([name, edit]) => JSON.stringify(edit) !== JSON.stringify(this.get(name)));
      write(localStorage, key, Object.fromEntries(left));
    }
  }

  #isOpen(key) {
    return new Promise((resolve) => {
      this.#tabs.addEventListener("message", ({ data }) => data.holds === key && resolve(true));
      this.#tabs.postMessage({ asks: key });
      setTimeout(resolve, ROLL_CALL_MS, false);
    });
  }

  #store() {
    const edits = Object.fromEntries(this.#byField);
    write(sessionStorage, this.key, this.#byField.size ? { edits, copyKey: this.#copyKey } : {});
    write(localStorage, this.#copyKey, edits);
  }
}

function read(storage, key) {
  return JSON.parse(storage.getItem(key)) ?? {};
}

function write(storage, key, entries) {
  try {
    if (Object.keys(entries).length) storage.setItem(key, JSON.stringify(entries));
    else storage.removeItem(key);
  } catch {
    // With storage full, an edit lasts as long as the page.
  }
}
