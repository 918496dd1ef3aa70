import { Refusal } from "../../core/problem.ts";
import { quote } from "../../core/wording.ts";
import type { LiveAutomation } from "../../store/automations.ts";
import type { Effect, EventReads, StoredEvent } from "../../store/events.ts";
import type { Audit } from "../../store/store.ts";
import { assertTakesRuns, existingAutomation } from "../automations/refusals.ts";
import type { Batch } from "../commit/batch.ts";
import type { BatchWriter } from "../commit/batch-writer.ts";
import { partLock } from "../commit/locks.ts";
import { EventsPending, Locked } from "../commit/obstacles.ts";
import type { Task } from "../commit/task.ts";
import { acceptEvents, type Receipt } from "./acceptance.ts";
import type { Outgoing } from "./outbox.ts";
import { offerEvent, REPLAY, startKeyOf } from "./starting.ts";

const REPLAYS_PER_COMMIT = 200;

export async function findEvent(events: EventReads, workspaceId: number, id: string): Promise<StoredEvent> {
  return existingEvent(await events.find(workspaceId, id), id);
}

/** What callers and operators do with events. */
export class EventService {
  readonly #writer: BatchWriter;

  constructor(writer: BatchWriter) {
    this.#writer = writer;
  }

  /** Stores all or none. */
  send(events: Outgoing[], audit?: Audit<Receipt[]>): Promise<Receipt[]> {
    return this.#writer.serve((batch) => {
      const receipts = acceptEvents(batch, events);
      if (audit) batch.audit((transaction) => audit(transaction, receipts));
      return receipts;
    }, events.length);
  }

  /** Offers an event again to the automations with its type. It cancels and wakes nothing, and starts no second run anywhere. */
  replay(workspaceId: number, id: string, only?: string, audit?: Audit<Effect[]>): Promise<Effect[]> {
    return this.#writer.serve((batch) => {
      const { reader, catalog } = batch;
      const event = existingEvent(
        reader.get(`event ${workspaceId} ${id}`, ({ events }) => events.find(workspaceId, id)),
        id,
      );
      const named =
        only === undefined ? undefined : existingAutomation(catalog.named({ workspaceId, name: only }), only);
      const triggered = catalog.triggeredBy(event).filter((each) => !named || each.id === named.id);
      if (triggered.length === 0) {
        const type = quote(event.type);
        throw nothingToReplay(
          named
            ? `No live version of ${named.name} starts on ${type}. Publish one with that type in its trigger.`
            : `No published automation starts on ${type}. Publish one that does: a replay wakes and cancels no run.`,
        );
      }
      batch.locks.hold(triggered.map((automation) => partLock(automation.id, "replay")));
      const takers = triggered.filter((automation) => !hasHadRun(batch, automation, event));
      const active = takers.filter(({ state }) => state === "active");
      if (takers[0] && active.length === 0) assertTakesRuns(takers[0]);
      if (active.length === 0) {
        const who = named ? `The automation ${named.name}` : "Every automation with this type of event";
        throw nothingToReplay(
          `${who} has had its run from it already. For another, start that run again, or send the event anew.`,
        );
      }
      const effects = active.map((automation) => replayTo(batch, automation, event));
      if (audit) batch.audit((transaction) => audit(transaction, effects));
      return effects;
    });
  }

  /** Replays, in order, what came while the automation was paused. Gives how often each outcome came. */
  async replayMissed(workspaceId: number, name: string, audit?: Audit<Effect[]>): Promise<Map<string, number>> {
    const outcomes = new Map<string, number>();
    for (let unwritten = audit; ; unwritten = undefined) {
      // One entry, with the first commit, stands for the whole request.
      const tasks = await this.#writer.change("operators", (batch) => replayPage(batch, workspaceId, name, unwritten));
      if (tasks.length === 0) return outcomes;
      for (const { outcome } of resultsOf(tasks)) outcomes.set(outcome, (outcomes.get(outcome) ?? 0) + 1);
      await this.#writer.waitIfStuck(tasks);
    }
  }
}

function replayPage(batch: Batch, workspaceId: number, name: string, audit?: Audit<Effect[]>): Task<Effect | null>[] {
  const { reader, catalog, locks } = batch;
  const automation = existingAutomation(catalog.named({ workspaceId, name }), name);
  const { id } = automation;
  assertTakesRuns(automation);
  catalog.liveVersion(automation);
  locks.hold([partLock(id, "replay")]);
  assertNoneMissedPending(batch, id);
  const missed = reader.get(`missed ${id}`, ({ events }) => events.replayable(id, REPLAYS_PER_COMMIT));
  const lastOfKey = new Map<string | null, Task>();
  const tasks = missed.map((event) => {
    const key = startKeyOf(batch, automation, event);
    const earlier = key === null ? undefined : lastOfKey.get(key);
    const task = batch.spawn(() => {
      if (earlier && !earlier.isDone) throw earlier.error;
      return batch.effects.isReplayed(event.seq, id) ? null : replayTo(batch, automation, event);
    });
    lastOfKey.set(key, task);
    return task;
  });
  if (audit) batch.audit((transaction) => audit(transaction, resultsOf(tasks)));
  return tasks;
}

/** An event that came during the pause counts as missed only once it has been delivered. */
function assertNoneMissedPending(batch: Batch, automationId: number): void {
  const lane = batch.reader.get(`paused ${automationId}`, ({ deliveries }) => deliveries.firstPaused(automationId));
  if (lane) throw new EventsPending(lane);
}

function hasHadRun(batch: Batch, { id }: LiveAutomation, { seq }: StoredEvent): boolean {
  // In this order, a delivery that commits between the two is seen by the second.
  const [lane, [outcomes = []]] = batch.reader.get(
    `started ${id} ${seq}`,
    async ({ deliveries, events }) =>
      [await deliveries.laneOfStart(id, seq), await events.startOutcomes([{ seq, automationId: id }])] as const,
  );
  if (lane) throw new EventsPending(lane);
  // What another replay in this batch has done shows in the next.
  if (batch.effects.isReplayed(seq, id)) throw new Locked();
  return outcomes.some((outcome) => outcome !== "overlap");
}

function replayTo(batch: Batch, automation: LiveAutomation, event: StoredEvent): Effect {
  batch.effects.markReplayed(event.seq, automation.id);
  return offerEvent(batch, automation, event, REPLAY);
}

function resultsOf(tasks: Task<Effect | null>[]): Effect[] {
  return tasks.flatMap(({ isDone, result }) => (isDone && result ? [result] : []));
}

function existingEvent(event: StoredEvent | undefined, id: string): StoredEvent {
  if (event) return event;
  const message = `There is no event ${quote(id)}. Events are removed after the retention period.`;
  throw new Refusal("not_found", "event_not_found", message);
}

function nothingToReplay(message: string): Refusal {
  return new Refusal("conflict", "nothing_to_replay", message);
}
