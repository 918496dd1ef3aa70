import { isObject, sizeOf } from "../../core/json.ts";
import { LIMITS } from "../../core/limits.ts";
import type { LinkAnswer } from "../../core/links/addresses.ts";
import type { StepRecord } from "../../core/run/run.ts";
import { DAY } from "../../core/time/units.ts";
import type { LinkQuestion, RunLink } from "../../store/links.ts";
import type { StoredResource } from "../../store/resources.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { Reads, Transaction } from "../../store/store.ts";
import type { Batch } from "../commit/batch.ts";
import type { Lookup } from "../commit/reader.ts";
import { LinkKey, tokenHashOf } from "./link-key.ts";

const BYTES_PER_LINK = 300;

/** One batch's view of links, their answers, and the keys that their tokens come from. */
export class LinkSet {
  readonly #batch: Batch;
  readonly #storedAnswers: Lookup<LinkQuestion, LinkAnswer | undefined>;
  readonly #answers = new Map<string, LinkAnswer>();
  readonly #added = new Map<string, RunLink>();
  readonly #keys = new Map<number, LinkKey>();
  /** New keys. A task that is tried again must get the same, since what it locks and reads depends on it. */
  readonly #candidates = new Map<number, LinkKey>();

  constructor(batch: Batch) {
    this.#batch = batch;
    this.#storedAnswers = batch.reader.lookup(questionId, ({ links }, questions) => links.answers(questions));
  }

  /** Makes the workspace's key if it has none yet. */
  keyOf(workspaceId: number): LinkKey {
    const key = this.#keys.get(workspaceId) ?? this.#openOrMake(workspaceId);
    this.#batch.journal.set(this.#keys, workspaceId, key);
    return key;
  }

  /** For a run whose attempt has just been claimed. Its links are on disk before they leave. */
  add({ id: runId, workspaceId, deadline }: StoredRun, record: StepRecord): void {
    const { journal, now } = this.#batch;
    const question = { runId, step: record.id };
    const expiresAt = Math.max(now + LIMITS.linkDays * DAY, deadline);
    for (const link of record.addresses?.links ?? []) {
      const tokenHash = tokenHashOf(this.keyOf(workspaceId).linkToken(question, link));
      journal.set(this.#added, tokenHash, {
        ...link,
        ...question,
        tokenHash,
        workspaceId,
        language: languageOf(record),
        expiresAt,
      });
      this.#batch.charge(BYTES_PER_LINK + sizeOf(link));
    }
  }

  /** Ask only once the run's row is held, or the answer may be older than the lock. */
  answerTo(question: LinkQuestion): LinkAnswer | undefined {
    return this.#answers.get(questionId(question)) ?? this.#storedAnswers.get(question);
  }

  answer(link: RunLink, answer: LinkAnswer): void {
    this.#batch.journal.set(this.#answers, questionId(link), answer);
    this.#batch.onWrite(({ links }) => links.answer(link.tokenHash, answer));
  }

  write({ links }: Transaction): Promise<void> {
    return links.add([...this.#added.values()]);
  }

  #openOrMake(workspaceId: number): LinkKey {
    const { reader, locks, environment, now } = this.#batch;
    const name = `link key ${workspaceId}`;
    const find = (reads: Reads): Promise<StoredResource | undefined> => LinkKey.find(reads, workspaceId);
    let stored = reader.get(name, find);
    if (stored === undefined) {
      locks.hold([name]);
      // Another node may have made one between the first read and the lock.
      stored = reader.get(`${name} again`, find);
    }
    if (stored) return LinkKey.open(stored, environment.keyring);
    const key = this.#candidates.get(workspaceId) ?? LinkKey.random();
    this.#candidates.set(workspaceId, key);
    this.#batch.onWrite((transaction) => key.save(transaction, environment.keyring, workspaceId, now));
    return key;
  }
}

/** Of a message that has one. Its pages speak it too. */
export function languageOf({ input }: StepRecord): string | null {
  return isObject(input) && typeof input.language === "string" ? input.language : null;
}

function questionId({ runId, step }: LinkQuestion): string {
  return `${runId} ${step}`;
}
