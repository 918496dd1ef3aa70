import { OWN_EVENTS } from "../../core/event/event.ts";
import { formatDuration } from "../../core/time/duration.ts";
import { formatInstant } from "../../core/time/timestamp.ts";
import { type Instant, SECOND } from "../../core/time/units.ts";
import type { AutomationName } from "../../store/automations.ts";
import type { Batch } from "../commit/batch.ts";
import type { BatchWriter } from "../commit/batch-writer.ts";
import { keyLock } from "../commit/locks.ts";
import type { Environment } from "../environment.ts";
import { ownEvent } from "../events/outbox.ts";
import type { LoopTask } from "../loop.ts";

const AUTOMATIONS_PER_PASS = 200;

/** Reports automations whose expected success has not come. */
export class Watchdog implements LoopTask {
  readonly name = "watchdog";
  readonly longestSleepMs = SECOND;
  readonly #environment: Environment;
  readonly #writer: BatchWriter;

  constructor(environment: Environment, writer: BatchWriter) {
    this.#environment = environment;
    this.#writer = writer;
  }

  async pass(): Promise<Instant | null> {
    const { store, clock } = this.#environment;
    // A success at the very instant is in time.
    const lastInTime = await store.read.watches.nextOverdueAt();
    if (lastInTime === null || lastInTime >= clock.now()) return lastInTime && lastInTime + 1;
    const overdue = await store.read.watches.overdue(clock.now() - 1, AUTOMATIONS_PER_PASS);
    const tasks = await this.#writer.change("maintenance", (batch) =>
      overdue.map((each) => batch.spawn(() => report(batch, each))),
    );
    await this.#writer.waitIfStuck(tasks);
    return lastInTime;
  }
}

/** The key of the alert is the automation's name. Under that key's lock, only one node finds it still unreported. */
function report(batch: Batch, automation: AutomationName & { id: number }): void {
  const { workspaceId, name, id } = automation;
  const lock = keyLock(workspaceId, name);
  batch.locks.want(lock);
  const expected = batch.reader.get(`expectation ${id}`, ({ watches }) => watches.unreported(id));
  batch.locks.hold([lock]);
  if (expected === undefined || expected.since + expected.everyMs >= batch.now || batch.runs.hasSucceeded(id)) return;
  const data = { since: formatInstant(expected.since), expected_every: formatDuration(expected.everyMs) };
  batch.events.emit(ownEvent(OWN_EVENTS.overdue, automation, data));
  batch.onWrite(({ watches }) => watches.markReported(id, expected));
}
