// Whatever leads to something is removed after it. So an erasure that is cut off leaves all that remains to be found
// again, and needs no record of how far it had come.

import { LIMITS } from "../../core/limits.ts";
import { Refusal } from "../../core/problem.ts";
import { isActive } from "../../core/run/run.ts";
import { SECOND } from "../../core/time/units.ts";
import type { Holder, SubjectId } from "../../store/erasure.ts";
import type { StoredEvent } from "../../store/events.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { Audit, Reads, Transaction } from "../../store/store.ts";
import type { VersionCache, Versions } from "../automations/versions.ts";
import { sleep } from "../clock.ts";
import type { BatchWriter } from "../commit/batch-writer.ts";
import type { Environment } from "../environment.ts";
import { findEvent } from "../events/event-service.ts";
import { LOCKED_RETRY_MS } from "../postponements.ts";
import { assertOwn } from "../runs/find-run.ts";
import { addressesOf } from "./addresses.ts";
import { effectsOn, mappedSchedules, usedEvents } from "./finding.ts";
import type { Rewrite } from "./mentions.ts";
import { ERASED_TEXT, Mentions, removeMentions, rewritesFor } from "./mentions.ts";
import {
  removeAnswers,
  removeDetails,
  removeEventsOf,
  removeFinished,
  removePosts,
  removeRunsOf,
  removeSchedule,
} from "./removing.ts";
import { Stopper } from "./stopping.ts";

const ROWS_PER_ROUND = 5000;
/** Rounds that find only what has come since the one before. */
const LATE_ROUNDS = 10;
/** As long as an attempt's usual timeout, and well within a caller's. */
const ATTEMPTS_AWAITED_MS = 30 * SECOND;
const ALL = Number.MAX_SAFE_INTEGER;

export interface Erasure {
  /** By this request. One that was cut off before may have removed more. */
  removed: Record<"runs" | "events" | "schedules" | "posts", number>;
  cancelled: number;
  holders: Holder[];
  /** The ids of events that its runs have used, and that stay for the sake of others. */
  sharedEvents: Set<string>;
  isOverwritten: boolean;
}

/** An erasure takes many commits. `begun` is written before the first, and `done` after the last. */
export interface ErasureAudit {
  begun: Audit | undefined;
  done: Audit<Erasure> | undefined;
}

/** Erases subjects, and deletes single runs and events. */
export class Eraser {
  readonly #environment: Environment;
  readonly #stopper: Stopper;
  readonly #versions: Versions;

  constructor(environment: Environment, writer: BatchWriter, versions: VersionCache) {
    this.#environment = environment;
    this.#stopper = new Stopper(environment.store.read, writer);
    this.#versions = versions.committed(environment.store.read.automations);
  }

  async erase(subject: SubjectId, audit?: ErasureAudit): Promise<Erasure> {
    const { store } = this.#environment;
    const { workspaceId } = subject;
    const removed = { runs: 0, events: 0, schedules: 0, posts: 0 };
    const erasure: Erasure = { removed, cancelled: 0, holders: [], sharedEvents: new Set(), isOverwritten: false };
    await store.write(async () => undefined, audit?.begun);
    // First, since a backfill would answer each cancelled run with its next.
    removed.schedules = await this.#removeSchedules(subject);
    for (let late = 0, count = 1; count > 0; ) {
      count = await this.#round(subject, erasure);
      if (count > 0 && count < ROWS_PER_ROUND && late++ === LATE_ROUNDS) throw stillArriving();
    }
    removed.posts += await removePosts(store, workspaceId, [subject.subject]);
    await store.write(({ erasure }) => erasure.forgetRefusals(workspaceId));
    await removeAnswers(store, workspaceId);
    erasure.holders = await store.read.erasure.holders(subject, LIMITS.holdersNamed);
    erasure.isOverwritten = await store.overwriteDeleted();
    return store.write(async () => erasure, audit?.done);
  }

  /** Its events and its children stay. It takes one commit, since nothing would lead a second request to what is left. */
  async deleteRun(workspaceId: number, id: string, audit?: Audit): Promise<void> {
    const { store, clock } = this.#environment;
    await removableRun(store.read, workspaceId, id);
    const quoting = (await effectsOn(store.read, [id])).filter(({ hasDetail }) => hasDetail);
    const remove = async (transaction: Transaction): Promise<boolean> => {
      const run = await removableRun(transaction, workspaceId, id);
      if ((await removeFinished(transaction, [run], clock.now())) === 0) return false;
      await transaction.erasure.replaceDetails(
        quoting.map((effect) => effect.id),
        ERASED_TEXT,
      );
      await transaction.erasure.forgetAnswers(workspaceId, ALL);
      await audit?.(transaction, undefined);
      return true;
    };
    while (!(await store.write(remove))) await store.awaitBatches();
    await store.overwriteDeleted();
  }

  /** The runs that it has started or woken keep their copies. */
  async deleteEvent(workspaceId: number, id: string, audit?: Audit<StoredEvent>): Promise<void> {
    const { store, clock } = this.#environment;
    const { seq, source, subject = "" } = await findEvent(store.read.events, workspaceId, id);
    const rewrites: Rewrite[] = [];
    for await (const rewrite of rewritesFor(store.read, workspaceId, new Mentions([id]))) rewrites.push(rewrite);
    const remove = async (transaction: Transaction): Promise<boolean> => {
      const { events, erasure } = transaction;
      const event = await findEvent(events, workspaceId, id);
      if ((await erasure.removeEvents(workspaceId, [event.seq], clock.now())) === 0) return false;
      if (source.type === "webhook") await erasure.removePosts(workspaceId, [subject], ALL, source.name as string);
      for (const rewrite of rewrites) await rewrite(transaction);
      await erasure.forgetAnswers(workspaceId, ALL);
      await audit?.(transaction, event);
      return true;
    };
    do await this.#stopper.deliver([seq]);
    while (!(await store.write(remove)));
    await store.overwriteDeleted();
  }

  async #removeSchedules(subject: SubjectId): Promise<number> {
    const { store, clock } = this.#environment;
    const { read } = store;
    let count = 0;
    let schedules = await mappedSchedules(read, this.#versions, subject, clock.now());
    do {
      await removeMentions(
        store,
        subject.workspaceId,
        new Mentions(
          schedules.map(({ key }) => key),
          subject.subject,
        ),
      );
      for (const schedule of schedules) if (await removeSchedule(store, schedule)) count++;
      schedules = await read.erasure.schedulesOf(subject, ROWS_PER_ROUND);
    } while (schedules.length > 0);
    // A schedule that was deleted before its first run is known only by its key.
    for (const { id: automationId } of await read.automations.everKeyed(subject.workspaceId)) {
      const former = { automationId, key: subject.subject };
      if ((await read.schedules.find(former)) === undefined) await removeSchedule(store, former);
    }
    return count;
  }

  /** Opt-outs and caps go by a hash, and so still hold. Gives how many events it has removed. */
  async #removeAddresses(subject: SubjectId, runIds: string[]): Promise<number> {
    const { store } = this.#environment;
    const { workspaceId } = subject;
    const addresses = await addressesOf(store.read, subject, runIds);
    if (addresses.length === 0) return 0;
    const events = await store.read.erasure.optingEvents(workspaceId, addresses);
    await this.#stopper.deliver(events.map(({ seq }) => seq));
    const count = await removeEventsOf(this.#environment, subject, events);
    await store.write(({ recipients }) => recipients.erase(workspaceId, subject.subject, addresses));
    return count;
  }

  /** A run's lease is its place under `concurrency`, so the run has to stay until its attempt has ended. */
  async #awaitLastAttempts(subject: SubjectId): Promise<void> {
    const { store, clock } = this.#environment;
    const giveUpAt = clock.now() + ATTEMPTS_AWAITED_MS;
    while (await store.read.erasure.hasLastAttempts(subject)) {
      if (clock.now() >= giveUpAt) throw stillSending();
      await sleep(clock, LOCKED_RETRY_MS);
    }
  }

  /** Removes some of the subject's runs and events with all that they lead to. Gives how many it has found. */
  async #round(subject: SubjectId, erasure: Erasure): Promise<number> {
    const { store } = this.#environment;
    const { read } = store;
    const { workspaceId } = subject;
    const { removed } = erasure;
    const own = await read.erasure.eventsOf(subject, ROWS_PER_ROUND);
    await this.#stopper.deliver(own.map(({ seq }) => seq));
    erasure.cancelled += await this.#stopper.cancel(subject, { reason: "erased", id: null });
    await this.#awaitLastAttempts(subject);
    const runs = await read.erasure.runsOf(subject, ROWS_PER_ROUND);
    const runIds = runs.map(({ id }) => id);
    removed.events += await this.#removeAddresses(subject, runIds);
    if (own.length + runs.length === 0) return 0;
    await this.#stopper.endCalls(subject, [...new Set([...runIds, ...runs.flatMap(({ parentId }) => parentId ?? [])])]);

    const effects = await effectsOn(read, runIds);
    let { unshared, shared } = await usedEvents(read, subject, effects);
    // Others may have used one of them now.
    if (await this.#stopper.deliver(unshared.map(({ seq }) => seq)))
      ({ unshared, shared } = await usedEvents(read, subject, effects));
    for (const { id } of shared) erasure.sharedEvents.add(id);
    const events = [...own, ...unshared];
    const texts = [...runs.map(({ key }) => key), ...events.flatMap(({ id, key }) => [id, key])];

    await removeMentions(store, workspaceId, new Mentions(texts, subject.subject));
    await removeDetails(store, effects);
    for (const former of await read.erasure.formerSchedules(runIds)) await removeSchedule(store, former);
    const posted = events.flatMap(({ source, subject: of }) => (source.type === "webhook" && of) || []);
    removed.posts += await removePosts(store, workspaceId, [...new Set(posted)]);
    const eventCount = await removeEventsOf(this.#environment, subject, events);
    removed.events += eventCount;
    // An event that has stayed is found again only through its run.
    const runCount = eventCount === events.length ? await removeRunsOf(this.#environment, subject, runs) : 0;
    removed.runs += runCount;
    if (runCount < runs.length) await store.awaitBatches();
    return own.length + runs.length;
  }
}

async function removableRun({ runs, erasure }: Reads, workspaceId: number, id: string): Promise<StoredRun> {
  const [run] = await runs.findMany([id]);
  assertOwn(run, workspaceId, id);
  if (isActive(run)) throw new Refusal("conflict", "run_active", "The run is still active. Cancel it first.");
  if (run.leaseUntil === null && (await erasure.openCalls([id])).length === 0) return run;
  const message = "The run has ended, but its last attempt or the runs that it has called have not. Wait for those.";
  throw new Refusal("conflict", "run_active", message);
}

function stillArriving(): Refusal {
  const message =
    "New runs or events of this subject keep coming. What had come is erased. Stop their sender, and ask again.";
  return new Refusal("conflict", "still_arriving", message);
}

function stillSending(): Refusal {
  const message =
    "This subject is not erased yet. Its runs are cancelled, but a request or a message of theirs is still in flight. Ask again, which waits for it and then finishes the erasure.";
  return new Refusal("conflict", "still_sending", message);
}
