// Edits that the server has not confirmed yet, by field. They are kept in the browser, so a reload or a sign-in loses none.
// reviewapp/desk/drafts.py lists their kinds.

export class Drafts {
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

  /** Null removes the field's draft. Other fields' stored drafts, which may be another tab's, are left alone. */
  set(name, draft) {
    const stored = { ...this.#stored(), [name]: draft };
    if (draft) this.#byField.set(name, draft);
    else {
      this.#byField.delete(name);
      delete stored[name];
    }
    try {
      if (Object.keys(stored).length) localStorage.setItem(this.key, JSON.stringify(stored));
      else localStorage.removeItem(this.key);
    } catch {
      // With storage full or switched off, a draft lasts as long as the page.
    }
  }

  #stored() {
    try {
      return JSON.parse(localStorage.getItem(this.key)) ?? {};
    } catch {
      return {};
    }
  }
}
