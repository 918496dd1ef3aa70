import { sizeOf } from "../../core/json.ts";
import { Unreadable } from "../../core/problem.ts";
import { versionOfAction } from "../../core/run/upgrade.ts";
import type { SkipReason } from "../../core/steps/action.ts";
import type { Cap, TopicSettings } from "../../core/topics/topic.ts";
import { isOverCap, withAttempt } from "../../core/topics/topic.ts";
import type { Recipient, RecipientName } from "../../store/recipients.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { Reads, Transaction } from "../../store/store.ts";
import type { Batch } from "../commit/batch.ts";
import type { Lookup } from "../commit/reader.ts";
import { digestOf } from "../digest.ts";
import { type LinkKey, tokenHashOf } from "../links/link-key.ts";
import { languageOf } from "../links/link-set.ts";

const BYTES_PER_RECIPIENT = 400;

/** A message with a topic that is about to leave. */
export interface TopicMessage {
  /** The same for every attempt. */
  id: string;
  recipient: RecipientName;
  subject: string | undefined;
  language: string | null;
  cap: Cap | null;
}

/** Undefined unless the run is at a message with a topic. */
export function topicMessageOf(batch: Batch, run: StoredRun): TopicMessage | undefined {
  const { workspaceId, automationId, progress } = run;
  const record = progress.step;
  if (!record?.addresses) return undefined;
  const automation = batch.catalog.versionOrFault(automationId, versionOfAction(run) ?? run.version);
  const topic = automation instanceof Unreadable ? undefined : automation.steps.get(record.id)?.action?.topic;
  if (topic === undefined) return undefined;
  const query = [
    `topic ${workspaceId} ${topic.name}`,
    ({ resources }: Reads) => resources.find(workspaceId, "topic", topic.name),
  ] as const;
  batch.reader.want(...query);
  const recipient = recipientNamed(
    batch.links.keyOf(workspaceId),
    workspaceId,
    topic.name,
    topic.addressOf(record.input),
  );
  const cap = (batch.reader.get(...query)?.plain as TopicSettings | undefined)?.cap ?? null;
  return {
    id: digestOf([run.id, record.id]).slice(0, 12),
    recipient,
    subject: run.subject,
    language: languageOf(record),
    cap,
  };
}

export function recipientNamed(key: LinkKey, workspaceId: number, topic: string, address: string): RecipientName {
  return { id: tokenHashOf(key.unsubscribeToken(topic, address)), workspaceId, topic, address };
}

/** One batch's view of recipients. Each has a lock, so that opt-outs and caps hold over all nodes. */
export class RecipientSet {
  readonly #batch: Batch;
  readonly #stored: Lookup<RecipientName, Recipient[]>;
  readonly #changed = new Map<string, Recipient>();

  constructor(batch: Batch) {
    this.#batch = batch;
    this.#stored = batch.reader.lookup(
      ({ id }) => id,
      ({ recipients }, names) => recipients.matching(names),
    );
  }

  whySkipped({ id, recipient, cap }: TopicMessage): SkipReason | undefined {
    const rows = this.#rowsOf(recipient);
    if (rows.some(hasOptedOut)) return "opted_out";
    return isOverCap(
      rows.flatMap(({ sent }) => sent),
      id,
      cap,
      this.#batch.now,
    )
      ? "capped"
      : undefined;
  }

  count({ id, recipient, subject, language, cap }: TopicMessage): void {
    const [own] = this.#rowsOf(recipient);
    this.#put({
      ...own,
      address: recipient.address,
      subject: subject ?? own.subject,
      language: language ?? own.language,
      sent: withAttempt(own.sent, id, cap, this.#batch.now),
    });
  }

  /** So that erasing the subject finds the address, also once the run is gone. */
  noteSkipped({ recipient, subject }: TopicMessage): void {
    for (const row of subject === undefined ? [] : this.#rowsOf(recipient))
      if (row.address !== null && row.subject === null && hasOptedOut(row))
        this.#put({ ...row, subject: subject as string });
  }

  /** Gives the row that has the opt-out, and whether it is new. */
  optOut(name: RecipientName): { recipient: Recipient; isChange: boolean } {
    const rows = this.#rowsOf(name);
    const earlier = rows.find(hasOptedOut);
    if (earlier) return { recipient: earlier, isChange: false };
    return { recipient: this.#put({ ...rows[0], address: name.address, optedOutAt: this.#batch.now }), isChange: true };
  }

  optIn(name: RecipientName): { recipient: Recipient; isChange: boolean } {
    const rows = this.#rowsOf(name);
    for (const row of rows.filter(hasOptedOut)) this.#put({ ...row, optedOutAt: null });
    return { recipient: { ...rows[0], optedOutAt: null }, isChange: rows.some(hasOptedOut) };
  }

  write({ recipients }: Transaction): Promise<void> {
    return recipients.save([...this.#changed.values()]);
  }

  /** The one with the name's id comes first, and is blank if it is not stored yet. */
  #rowsOf(name: RecipientName): [Recipient, ...Recipient[]] {
    const { id, workspaceId, topic, address } = name;
    const lock = `recipient ${id}`;
    this.#batch.locks.want(lock);
    const stored = this.#stored.get(name);
    this.#batch.locks.hold([lock]);
    const blank = { id, workspaceId, topic, address, subject: null, language: null, optedOutAt: null, sent: [] };
    const latest = (row: Recipient): Recipient => this.#changed.get(row.id) ?? row;
    return [latest(stored.find((row) => row.id === id) ?? blank), ...stored.filter((row) => row.id !== id).map(latest)];
  }

  #put(recipient: Recipient): Recipient {
    this.#batch.journal.set(this.#changed, recipient.id, recipient);
    this.#batch.charge(BYTES_PER_RECIPIENT + sizeOf(recipient.sent));
    return recipient;
  }
}

export function hasOptedOut({ optedOutAt }: Recipient): boolean {
  return optedOutAt !== null;
}
