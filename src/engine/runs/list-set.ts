import type { Json } from "../../core/json.ts";
import { sizeOf } from "../../core/json.ts";
import { LIMITS } from "../../core/limits.ts";
import type { ListPart, ListRef } from "../../core/run/lists.ts";
import type { ListWrites } from "../../store/lists.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { Transaction } from "../../store/store.ts";
import type { Batch } from "../commit/batch.ts";
import { Locked } from "../commit/obstacles.ts";
import { allSettled, type Lookup } from "../commit/reader.ts";

/** One batch's view of stored lists. */
export class ListSet {
  readonly #batch: Batch;
  readonly #stored: Lookup<{ runId: string; list: ListRef }, Json[]>;
  readonly #added: Parameters<ListWrites["add"]>[0] = [];

  constructor(batch: Batch) {
    this.#batch = batch;
    this.#stored = batch.reader.lookup(
      ({ runId, list }) => `${runId} ${list.position}`,
      ({ lists }, queries) => {
        // No more than the first and a page's worth are in memory at once.
        let size = 0;
        const first = queries.filter(({ list }, index) => {
          size += list.size;
          return index === 0 || size <= LIMITS.pageBytes;
        });
        return allSettled(first.map(({ runId, list }) => lists.read(runId, list)));
      },
    );
  }

  read(runId: string, list: ListRef): Json[] {
    // The batch in which a list was completed cannot read it.
    if (this.#batch.runs.changes.get(runId)?.finished.some((record) => record.list?.position === list.position))
      throw new Locked();
    return this.#stored.get({ runId, list });
  }

  add({ id, workspaceId }: StoredRun, parts: ListPart[]): void {
    for (const part of parts) this.#batch.journal.push(this.#added, { ...part, id, workspaceId });
    // Measuring more than a batch takes would only hold it up.
    this.#batch.charge(sizeOf(parts, LIMITS.pageBytes));
  }

  write({ lists }: Transaction): Promise<void> {
    return lists.add(this.#added);
  }
}
