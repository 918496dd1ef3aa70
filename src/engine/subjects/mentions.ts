// Takes a subject, and the keys and ids that were its own, out of the records of what operators have done.
import { setImmediate as yieldTurn } from "node:timers/promises";
import type { AuditEntry } from "../../store/access.ts";
import type { Page, PageRequest } from "../../store/page.ts";
import type { Reads, Store, Transaction } from "../../store/store.ts";
import { allSettled } from "../commit/reader.ts";

export const ERASED_TEXT = "(erased)";

const ROWS_PER_READ = 250;
/** A shorter subject, such as 17, is part of much that is not about it. */
const DISTINCT_LENGTH = 6;
/** These entries are about the workspace's own people, and stay as they are. */
const ABOUT_ACCESS = /^(account|group|member|invitation|key|password|workspace)\./;
/** The target of these, and these details of any, are names that an author chose. A key can be the same text. */
const ABOUT_A_NAME = /^(automation|schedule|step|calendar|connection|secret|source|topic|variable)\./;
const NAMING_DETAILS = ["automation", "step", "type", "action"];

export class Mentions {
  readonly #texts: Set<string | null>;
  readonly subject: string | undefined;
  readonly #pattern: RegExp | undefined;

  constructor(texts: (string | null)[], subject?: string) {
    this.#texts = new Set(texts);
    this.subject = subject;
    if (subject === undefined || subject.length < DISTINCT_LENGTH) return;
    // As a whole word, since customer-8 is not customer-80.
    const escaped = subject.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    this.#pattern = new RegExp(`(?<![\\p{L}\\p{N}])${escaped}(?![\\p{L}\\p{N}])`, "iu");
  }

  has(value: unknown): boolean {
    if (typeof value !== "string") return false;
    return value === this.subject || this.#texts.has(value) || this.#pattern?.test(value) === true;
  }
}

export type Rewrite = (transaction: Transaction) => Promise<unknown>;

/** Each is small enough for a transaction of its own. */
export async function* rewritesFor(
  { access, bulkJobs }: Reads,
  workspaceId: number,
  mentions: Mentions,
): AsyncGenerator<Rewrite> {
  for await (const entries of pagesOf((page) => access.audit.list(workspaceId, page))) {
    const changed = entries.flatMap((entry) => withoutMentions(entry, mentions) ?? []);
    if (changed.length > 0)
      yield ({ erasure }) => allSettled(changed.map((entry) => erasure.rewriteAudit(entry.id, entry)));
  }
  for await (const jobs of pagesOf((page) => bulkJobs.list(workspaceId, page))) {
    for (const { id, status, idempotencyKey, filter } of jobs) {
      const texts = [filter.subject, filter.key, filter.search, idempotencyKey];
      // A job that is at work may be about others too, unless it takes only this subject's runs.
      const isOwn = mentions.subject !== undefined && [filter.subject, filter.key].includes(mentions.subject);
      if (status === "running" ? isOwn : texts.some((text) => mentions.has(text)))
        yield ({ erasure }) => erasure.removeBulkJob(id);
    }
  }
}

export async function removeMentions(store: Store, workspaceId: number, mentions: Mentions): Promise<void> {
  for await (const rewrite of rewritesFor(store.read, workspaceId, mentions)) await store.write(rewrite);
}

/** Undefined if it has none. */
function withoutMentions<Entry extends AuditEntry>(entry: Entry, mentions: Mentions): Entry | undefined {
  const { action, target, details } = entry;
  if (ABOUT_ACCESS.test(action)) return undefined;
  const isTargeted = !ABOUT_A_NAME.test(action) && mentions.has(target);
  const names = Object.keys(details).filter((name) => !NAMING_DETAILS.includes(name) && mentions.has(details[name]));
  if (!isTargeted && names.length === 0) return undefined;
  const replaced = Object.fromEntries(names.map((name) => [name, ERASED_TEXT]));
  return { ...entry, target: isTargeted ? ERASED_TEXT : target, details: { ...details, ...replaced } };
}

export async function* pagesOf<Item>(read: (page: PageRequest) => Promise<Page<Item>>): AsyncGenerator<Item[]> {
  for (let before: number | null | undefined; before !== null; await yieldTurn()) {
    const page: Page<Item> = await read({ limit: ROWS_PER_READ, before });
    yield page.items;
    before = page.next;
  }
}
