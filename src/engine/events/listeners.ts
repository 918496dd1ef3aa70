import { isActive, listeningOf, type Run, typesHeardThroughout } from "../../core/run/run.ts";
import type { Topic, TopicListener } from "../../store/listeners.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { Batch } from "../commit/batch.ts";
import { keyLock } from "../commit/locks.ts";
import type { Lookup } from "../commit/reader.ts";

/** Up to so many listeners are each given a delivery at once. More are gone through page by page. */
const FEW = 8;
const MOST_OF_AUTOMATION = 64;

/** The types of event with a key that may cancel or wake the run, or that it may collect. */
export function typesListenedTo(run: Run, key: string): string[] {
  if (!isActive(run) || run.progress.inbox === undefined) return [];
  const listening = listeningOf(run);
  const throughout = run.key === key ? typesHeardThroughout(run) : [];
  return listening?.key === key ? throughout.concat(listening.types) : throughout;
}

/** One batch's view of the runs that listen for events. It may name runs that have stopped listening. */
export class Listeners {
  readonly #batch: Batch;
  readonly #first: Lookup<Topic, TopicListener[]>;
  readonly #ofAutomation: Lookup<Topic & { automationId: number }, string[]>;
  /** By key: the runs that have begun to listen in this batch. */
  readonly #added = new Map<string, string[]>();

  constructor(batch: Batch) {
    this.#batch = batch;
    this.#first = batch.reader.lookup(topicId, ({ listeners }, topics) => listeners.first(topics, FEW + 1));
    this.#ofAutomation = batch.reader.lookup(
      (query) => `${query.automationId} ${topicId(query)}`,
      ({ listeners }, queries) => listeners.firstOfAutomation(queries, MOST_OF_AUTOMATION),
    );
  }

  add(run: StoredRun, key: string): void {
    this.#batch.journal.append(this.#added, keyLock(run.workspaceId, key), run.id);
  }

  /** The topic's key must have been asked for before. */
  expect(topic: Topic): void {
    if (this.#first.want(topic) && this.#first.get(topic).length > FEW)
      this.#batch.reader.want(`listening ${topicId(topic)}`, ({ listeners }) => listeners.automations(topic));
  }

  /** The ids of an automation's first listeners. The topic's key must be locked. */
  ofAutomation(topic: Topic, automationId: number): string[] {
    const stored = this.#ofAutomation.get({ ...topic, automationId });
    const added = this.#added.get(keyLock(topic.workspaceId, topic.key)) ?? [];
    const own = added.filter((id) => this.#batch.runs.find(id)?.automationId === automationId);
    return [...new Set([...stored, ...own])];
  }

  /** Single runs, and automations that have too many to name. */
  of(topic: Topic): { runs: TopicListener[]; automationIds: number[] } {
    const first = this.#first.get(topic);
    const isFew = first.length <= FEW;
    const runs = new Map(isFew ? first.map((listener) => [listener.runId, listener]) : []);
    for (const runId of this.#added.get(keyLock(topic.workspaceId, topic.key)) ?? []) {
      const run = this.#batch.runs.find(runId) as StoredRun;
      if (typesListenedTo(run, topic.key).includes(topic.type))
        runs.set(runId, { automationId: run.automationId, runId });
    }
    const automationIds = isFew
      ? []
      : this.#batch.reader.get(`listening ${topicId(topic)}`, ({ listeners }) => listeners.automations(topic));
    return { runs: [...runs.values()], automationIds };
  }
}

function topicId({ workspaceId, type, key }: Topic): string {
  return `${type} ${keyLock(workspaceId, key)}`;
}
