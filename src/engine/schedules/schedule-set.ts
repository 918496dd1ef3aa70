import type { ScheduleChange, ScheduleId, StoredSchedule, TakenSchedule } from "../../store/schedules.ts";
import type { Transaction } from "../../store/store.ts";
import type { StoredTick, TickEntry } from "../../store/ticks.ts";
import type { Batch } from "../commit/batch.ts";
import { Locked } from "../commit/obstacles.ts";
import type { Lookup } from "../commit/reader.ts";

/** One batch's view of keyed schedules: those whose rows it has locked, with its own changes. */
export class ScheduleSet {
  readonly #batch: Batch;
  readonly #rows: Lookup<ScheduleId, TakenSchedule | "locked" | undefined>;
  readonly #changes = new Map<string, ScheduleChange>();
  readonly #ticks: TickEntry[] = [];

  constructor(batch: Batch) {
    this.#batch = batch;
    this.#rows = batch.reader.lookup(idOf, ({ schedules }, ids) => schedules.takeEach(ids));
  }

  expect(id: ScheduleId): void {
    this.#rows.want(id);
  }

  /** For rows that a query has locked as it read them. */
  adopt(schedules: TakenSchedule[]): void {
    for (const schedule of schedules) this.#rows.put(schedule, schedule);
  }

  /** Locks it, and gives it as it is now. Undefined if there is none. */
  find(id: ScheduleId): StoredSchedule | undefined {
    const change = this.#changes.get(idOf(id));
    return change ? change.schedule : this.#stored(id);
  }

  /** Undefined deletes it. */
  put(id: ScheduleId, schedule: StoredSchedule | undefined): void {
    this.#batch.journal.set(this.#changes, idOf(id), { stored: this.#stored(id), schedule });
  }

  log(automation: TickEntry["automation"], ticks: StoredTick[]): void {
    for (const tick of ticks) this.#batch.journal.push(this.#ticks, { automation, tick });
  }

  async write({ schedules, ticks }: Transaction): Promise<void> {
    await schedules.save([...this.#changes.values()]);
    await ticks.add(this.#ticks);
  }

  #stored(id: ScheduleId): TakenSchedule | undefined {
    const row = this.#rows.get(id);
    if (row === "locked") throw new Locked();
    return row;
  }
}

function idOf({ automationId, key }: ScheduleId): string {
  return `${automationId} ${key}`;
}
