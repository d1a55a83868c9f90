// Edits that the server has not confirmed yet, by field. They are kept in the browser, so a reload or a sign-in loses none.
// reviewapp/screens/review/unsaved_edits.py lists their kinds.

export class UnsavedEdits {
  #byField;

  constructor(key) {
    this.key = key;
    this.#byField = new Map(Object.entries(this.#stored()));
  }

  get(name) {
    return this.#byField.get(name);
  }

  get names() {
    return [...this.#byField.keys()];
  }

  /** Null removes the field's edit. Other fields' stored edits, which may be another tab's, are left alone. */
  set(name, edit) {
    const stored = { ...this.#stored(), [name]: edit };
    if (edit) this.#byField.set(name, edit);
    else {
      this.#byField.delete(name);
      delete stored[name];
    }
    try {
      if (Object.keys(stored).length) localStorage.setItem(this.key, JSON.stringify(stored));
      else localStorage.removeItem(this.key);
    } catch {
      // With storage full or switched off, an edit lasts as long as the page.
    }
  }

  /** Returns a function that takes back the edits made from now on. */
  remember() {
    const before = new Map(this.#byField);
    return () => this.names.forEach((name) => this.get(name) === before.get(name) || this.set(name, before.get(name)));
  }

  #stored() {
    try {
      return JSON.parse(localStorage.getItem(this.key)) ?? {};
    } catch {
      return {};
    }
  }
}
