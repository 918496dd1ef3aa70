import { isActive } from "../../core/run/run.ts";
import type { Line, LinePage, StoredRun } from "../../store/runs.ts";
import type { Batch } from "../commit/batch.ts";
import { keyLock, partLock } from "../commit/locks.ts";
import type { Lookup } from "../commit/reader.ts";

const FIRST_LIMIT = 2;
const GROWTH = 8;

type Part = keyof LinePage;

/** One batch's view of lines. A line is an automation's active runs with one key, or with none. */
export class Lines {
  readonly #batch: Batch;
  readonly #pages: Lookup<Line & { limit: number }, LinePage>;
  readonly #active: Lookup<{ automationId: number; limit: number }, string[]>;
  /** By line: the runs that the batch has started, retried or let go from their hold. */
  readonly #joined = new Map<string, string[]>();
  readonly #joinedAutomations = new Map<number, string[]>();

  constructor(batch: Batch) {
    this.#batch = batch;
    this.#pages = batch.reader.lookup(
      (query) => `${query.limit} ${lineId(query)}`,
      ({ runs }, queries) => runs.lines(queries),
    );
    this.#active = batch.reader.lookup(
      ({ automationId, limit }) => `${limit} ${automationId}`,
      ({ runs }, queries) => runs.activeIds(queries),
    );
  }

  expect({ workspaceId, automationId, key }: Line): void {
    this.#batch.locks.want(lockOf({ workspaceId, automationId, key }));
    this.#pages.want({ workspaceId, automationId, key, limit: FIRST_LIMIT });
  }

  join(run: StoredRun): void {
    if (run.trigger.backfill !== undefined) return;
    this.#batch.journal.append(this.#joined, lineId(run), run.id);
    this.#batch.journal.append(this.#joinedAutomations, run.automationId, run.id);
  }

  /** The ids of those that are `held`, the oldest first, or of the others. It reads more only as more are taken. */
  *ids({ workspaceId, automationId, key }: Line, part: Part): Generator<string> {
    const line = { workspaceId, automationId, key };
    this.expect(line);
    this.#batch.locks.hold([lockOf(line)]);
    const page = (limit: number): string[] => this.#pages.get({ workspaceId, automationId, key, limit })[part];
    yield* this.#merge(page, () => this.#joined.get(lineId(line)), part);
  }

  expectAutomation(automationId: number): void {
    this.#batch.locks.want(partLock(automationId, "line"));
    this.#active.want({ automationId, limit: FIRST_LIMIT });
  }

  /** The same for all of an automation's active runs. Only the line without a key is locked. */
  *idsOfAutomation(automationId: number): Generator<string> {
    this.expectAutomation(automationId);
    this.#batch.locks.hold([partLock(automationId, "line")]);
    const page = (limit: number): string[] => this.#active.get({ automationId, limit });
    yield* this.#merge(page, () => this.#joinedAutomations.get(automationId));
  }

  /** Locks the runs as it comes to them. */
  *runs(ids: Iterable<string>): Generator<StoredRun> {
    for (const id of ids) {
      const run = this.#batch.runs.find(id);
      if (run && isActive(run)) yield run;
    }
  }

  /** `joined` is asked last, since a caller that ends one run may let another go from its hold. */
  *#merge(page: (limit: number) => string[], joined: () => string[] | undefined, part?: Part): Generator<string> {
    const seen = new Set<string>();
    const belongs = (id: string): boolean => {
      if (seen.has(id)) return false;
      seen.add(id);
      const run = this.#batch.runs.changes.get(id)?.run;
      return run === undefined || (isActive(run) && (!part || (part === "held") === (run.progress.isHeld === true)));
    };
    for (let limit = FIRST_LIMIT; ; limit *= GROWTH) {
      const ids = page(limit);
      for (const id of ids) if (belongs(id)) yield id;
      if (ids.length < limit) break;
    }
    for (const id of joined() ?? []) if (belongs(id)) yield id;
  }
}

function lineId({ automationId, key }: Line): string {
  return `${automationId} ${key ?? ""}`;
}

function lockOf({ workspaceId, automationId, key }: Line): string {
  return key === null ? partLock(automationId, "line") : keyLock(workspaceId, key);
}
