/** Makes changes in memory so that they can be undone. A task therefore takes effect whole or not at all. */
export class Journal {
  readonly #undo: (() => void)[] = [];

  /** If `work` throws, its changes are undone. Calls may nest. */
  atomically<Result>(work: () => Result): Result {
    const mark = this.#undo.length;
    try {
      return work();
    } catch (error) {
      while (this.#undo.length > mark) this.#undo.pop()?.();
      throw error;
    }
  }

  /** Makes the changes so far final. */
  keep(): void {
    this.#undo.length = 0;
  }

  onUndo(undo: () => void): void {
    this.#undo.push(undo);
  }

  push<Item>(list: Item[], item: Item): void {
    list.push(item);
    this.#undo.push(() => list.pop());
  }

  /** Undefined removes the entry. */
  set<Key, Value>(map: Map<Key, Value>, key: Key, value: Value | undefined): void {
    const before = map.get(key);
    put(map, key, value);
    this.#undo.push(() => put(map, key, before));
  }

  append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
    const list = lists.get(key);
    if (list) this.push(list, item);
    else this.set(lists, key, [item]);
  }
}

function put<Key, Value>(map: Map<Key, Value>, key: Key, value: Value | undefined): void {
  if (value === undefined) map.delete(key);
  else map.set(key, value);
}
