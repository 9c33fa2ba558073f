// What this browser keeps for one player: values by key, in a database of the player's own.
// IndexedDB holds far more than localStorage, and tabs can add to it without undoing each other.

const STORE = "entries";

export class Journal {
  #database;
  #onUnsaved;
  // What the browser would not store. It is still read from here, until the page closes.
  #unsaved = new Map();

  static async open(player, onUnsaved) {
    const journal = new Journal();
    journal.#onUnsaved = onUnsaved;
    journal.#database = await connect(`fairjack:${player}`).catch(() => null);
    // The player cleared the site's data while the page was open.
    journal.#database?.addEventListener("close", () => (journal.#database = null));
    return journal;
  }

  get hasUnsaved() {
    return this.#unsaved.size > 0;
  }

  /** Stores `{key: value}` and removes the keys in `spent`, all or nothing. */
  async write(entries, spent = []) {
    for (const key of spent) this.#unsaved.delete(key);
    const writing = [...this.#unsaved, ...Object.entries(entries)];
    try {
      await this.#transact("readwrite", (store) => {
        for (const key of spent) store.delete(key);
        for (const [key, value] of writing) store.put(value, key);
      });
      for (const [key] of writing) this.#unsaved.delete(key);
    } catch {
      for (const [key, value] of Object.entries(entries)) this.#unsaved.set(key, value);
      this.#onUnsaved();
    }
  }

  /** A Map of the entries whose keys start with `prefix`. */
  async read(prefix) {
    const unsaved = [...this.#unsaved].filter(([key]) => key.startsWith(prefix));
    if (!this.#database) return new Map(unsaved);
    const range = IDBKeyRange.bound(prefix, `${prefix}\uffff`);
    const [keys, values] = await this.#transact("readonly", (store) => [
      store.getAllKeys(range),
      store.getAll(range),
    ]);
    return new Map([...keys.result.map((key, index) => [key, values.result[index]]), ...unsaved]);
  }

  async get(key) {
    return (await this.read(key)).get(key);
  }

  #transact(mode, work) {
    return new Promise((resolve, reject) => {
      const transaction = this.#database.transaction(STORE, mode);
      const requests = work(transaction.objectStore(STORE));
      // A full disk shows only here, after each request has seemed to succeed.
      transaction.onabort = () => reject(transaction.error);
      transaction.oncomplete = () => resolve(requests);
    });
  }
}

async function connect(name) {
  const opening = indexedDB.open(name);
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  return new Promise((resolve, reject) => {
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
}
