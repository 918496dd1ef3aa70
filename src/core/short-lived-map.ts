/**
 * For what comes and goes thousands of times a second. In V8, each table that a `Map` gives up keeps
 * its entries and points to the next, so all that passed through would live until a full collection.
 */
export class ShortLivedMap<Entry> {
  readonly #entries: Record<string | number, Entry> = Object.create(null);

  add(key: string | number, entry: Entry): void {
    this.#entries[key] = entry;
  }

  get(key: string | number): Entry | undefined {
    return this.#entries[key];
  }

  remove(key: string | number): void {
    delete this.#entries[key];
  }

  all(): Entry[] {
    return Object.values(this.#entries);
  }
}
