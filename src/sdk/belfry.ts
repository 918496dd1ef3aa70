import { randomUUID } from "node:crypto";
import { createClient } from "../client/client.ts";
import { wholeSubject } from "../contract/timeline.ts";
import { parseHttpUrl } from "../core/http-url.ts";
import { errorAt } from "../core/problem.ts";
import { isActive } from "../core/run/run.ts";
import { asSent, definitionOf, refusal } from "./input.ts";
import { optOutsBy } from "./opt-out-calls.ts";
import type { OptOuts } from "./opt-outs.ts";
import { LONGEST_TIMER_MS, REAL_TIMER, withRetries } from "./retry.ts";
import { backfillsBy, type Caller, itemsOf, PAGE_SIZE, schedulesBy } from "./schedule-calls.ts";
import type { Backfills, Schedules } from "./schedules.ts";
import type {
  Automation,
  Erasure,
  Publication,
  Receipt,
  Run,
  RunStatus,
  RunSummary,
  Subject,
  Upcoming,
} from "./shapes.ts";

const DEFAULT_TIMEOUT_MS = 30_000;
const DEFAULT_RETRY_FOR_MS = 30_000;
const FIRST_POLL_MS = 50;
const LONGEST_POLL_MS = 2000;
/** What a header carries unchanged. */
const HEADER_TEXT = /^[!-~]([ -~]*[!-~])?$/;

export interface BelfryOptions {
  /** As in "http://127.0.0.1:4747". It may end in a path, for a server behind a proxy. */
  url: string;
  apiKey: string;
  /** How long one request may take. Default: 30 seconds. */
  timeoutMs?: number | undefined;
  /** How long a request is tried again after its first failure. Default: 30 seconds. With 0 it is sent once. */
  retryForMs?: number | undefined;
}

export interface CallOptions {
  /** Ends the call, which then throws the signal's reason. */
  signal?: AbortSignal | undefined;
}

export interface PublishOptions extends CallOptions {
  /** Answers as if published, with each `diff`, and stores nothing. */
  dryRun?: boolean | undefined;
  /** Marks them as this deploy's, such as a repository's. */
  owner?: string | undefined;
  /** Retires the owner's automations that are not among these. */
  prune?: boolean | undefined;
  /** Takes them from another owner. */
  takeOver?: boolean | undefined;
}

export interface StartRequest {
  /** What the run sees as trigger.data. Default: {}. */
  data?: unknown;
  /** What the run is about, such as an order's id. */
  key?: string | undefined;
  /** Whom it is about, such as a customer's id. */
  subject?: string | undefined;
  /** The occurrence to redo. The run starts at once. Default: now. */
  scheduled_at?: string | Date | undefined;
}

export interface StartOptions extends CallOptions {
  /** A start that repeats it gets the first one's run. Default: a new one for each call. */
  idempotencyKey?: string | undefined;
}

export interface SentEvent {
  type: string;
  /** What the event is about, such as an order's id. */
  key?: string | undefined;
  /** Whom it is about, such as a customer's id. */
  subject?: string | undefined;
  /** An event that repeats it does nothing. Default: a new one for each call. */
  id?: string | undefined;
  /** When it happened. It orders events of one key that arrive out of order. */
  occurred_at?: string | Date | undefined;
  data?: unknown;
}

export interface RunFilter {
  automation?: string | undefined;
  status?: RunStatus | readonly RunStatus[] | undefined;
  key?: string | undefined;
  subject?: string | undefined;
  /** The id of the run that called them, or of the backfill that started them. */
  parent?: string | undefined;
  /** A run's id, its last six characters or the start of its key, in any letter case. */
  search?: string | undefined;
  /** Only runs accepted at this instant or later. */
  from?: string | Date | undefined;
  /** Only runs accepted before this instant. */
  to?: string | Date | undefined;
}

/** A client of one server. It retries what fails in passing, and no retry does anything twice. */
export class Belfry {
  readonly schedules: Schedules;
  readonly backfills: Backfills;
  readonly optOuts: OptOuts;
  readonly #call: Caller;

  constructor({ url, apiKey, timeoutMs = DEFAULT_TIMEOUT_MS, retryForMs = DEFAULT_RETRY_FOR_MS }: BelfryOptions) {
    // These would look like a server that is down, and be retried. The messages leave out what may be secret.
    demand("url", isPlainAddress(url), "Expected a plain address, as in http://127.0.0.1:4747.");
    demand("apiKey", HEADER_TEXT.test(apiKey?.trim() ?? ""), 'Expected a key, as "belfry keys create" gives one.');
    demand("timeoutMs", timeoutMs > 0, "Expected a number of milliseconds above 0.");
    demand("retryForMs", retryForMs >= 0, "Expected a number of milliseconds, or 0 for no retries.");
    const connection = { url: url.trim(), apiKey: apiKey.trim(), timeoutMs: Math.min(timeoutMs, LONGEST_TIMER_MS) };
    this.#call = (request, signal) => {
      const client = createClient({ ...connection, signal });
      return withRetries(() => request(client), retryForMs, signal);
    };
    this.schedules = schedulesBy(this.#call);
    this.backfills = backfillsBy(this.#call);
    this.optOuts = optOutsBy(this.#call);
  }

  /** Saves and publishes all, or none. A string is the text of an automation's file, in YAML or JSON. */
  publish(automation: Automation | string, options?: PublishOptions): Promise<Publication>;
  publish(automations: readonly (Automation | string)[], options?: PublishOptions): Promise<Publication[]>;
  async publish(given: unknown, options: PublishOptions = {}): Promise<Publication | Publication[]> {
    const { dryRun, owner, prune, takeOver, signal } = options;
    const files = asSent([given].flat());
    // A text is sent as it is, for its comments, once it is known to be readable.
    await Promise.all(files.map(definitionOf));
    const { automations } = await this.#call(
      (client) => client.publishAll({ automations: files, dry_run: dryRun, owner, prune, take_over: takeOver }),
      signal,
    );
    return Array.isArray(given) ? automations : (automations[0] as Publication);
  }

  /** Resolves once the run is on disk. */
  async start(automation: string, request: StartRequest = {}, options: StartOptions = {}): Promise<Run> {
    const { idempotencyKey = randomUUID(), signal } = options;
    demandKey(idempotencyKey);
    const body = asSent(request);
    return this.#call((client) => client.startRun(automation, body, { idempotencyKey }), signal);
  }

  /** Starts a new run of the live version, with the data and key of a finished one. */
  async startAgain(id: string, { idempotencyKey = randomUUID(), signal }: StartOptions = {}): Promise<Run> {
    demandKey(idempotencyKey);
    return this.#call((client) => client.startRunAgain(id, { idempotencyKey }), signal);
  }

  /** Resolves once the events are on disk. A list is stored whole, or refused whole. */
  send(event: SentEvent, options?: CallOptions): Promise<Receipt>;
  send(events: readonly SentEvent[], options?: CallOptions): Promise<Receipt[]>;
  async send(given: SentEvent | readonly SentEvent[], { signal }: CallOptions = {}): Promise<Receipt | Receipt[]> {
    const events = asSent([given].flat());
    const named = events.map((event) => ({ ...event, id: event.id ?? `evt_${randomUUID()}` }));
    const answer = await this.#call(
      (client) => client.sendEvents(Array.isArray(given) ? named : (named[0] as (typeof named)[0])),
      signal,
    );
    const data = "data" in answer ? answer.data : [answer];
    // An id that was made here can only have been seen in an earlier try of this call.
    const receipts = data.map(({ id, duplicate }, index) => ({ id, duplicate: duplicate && !!events[index]?.id }));
    return Array.isArray(given) ? receipts : (receipts[0] as Receipt);
  }

  /** The runs that match, newest first and without their steps. Pages are fetched as the loop needs them. */
  async *runs(filter: RunFilter = {}, { signal }: CallOptions = {}): AsyncGenerator<RunSummary, void, undefined> {
    const query = { ...asSent(filter), limit: PAGE_SIZE };
    yield* itemsOf(this.#call, (client, cursor) => client.listRuns({ ...query, cursor }), signal);
  }

  /** All of a run's steps, oldest first. Pages are fetched as the loop needs them. */
  steps(id: string, { signal }: CallOptions = {}): AsyncGenerator<Run["steps"][number], void, undefined> {
    return itemsOf(this.#call, (client, cursor) => client.listSteps(id, { limit: PAGE_SIZE, cursor }), signal);
  }

  /** The run as it is now, with its steps. A very large one has only the last, and says so in `steps_omitted`. */
  getRun(id: string, { signal }: CallOptions = {}): Promise<Run> {
    return this.#call((client) => client.getRun(id), signal);
  }

  /** Resolves when the run has ended, whatever its status. Only a `signal` limits the wait. */
  async waitForRun(id: string, options: CallOptions = {}): Promise<Run> {
    for (let pauseMs = FIRST_POLL_MS; ; pauseMs = Math.min(1.5 * pauseMs, LONGEST_POLL_MS)) {
      const run = await this.getRun(id, options);
      if (!isActive(run)) return run;
      await REAL_TIMER.sleep(pauseMs, options.signal);
    }
  }

  /** All that is stored about a subject, and what is planned for it. */
  getSubject(subject: string, { signal }: CallOptions = {}): Promise<Subject> {
    return wholeSubject((query) => this.#call((client) => client.getSubject(subject, query), signal));
  }

  /** Cancels its runs, and removes all that is stored about it. It takes an admin's key, and cannot be undone. */
  eraseSubject(subject: string, { signal }: CallOptions = {}): Promise<Erasure> {
    return this.#call((client) => client.eraseSubject(subject), signal);
  }

  /** The ticks and the waking runs of the next hours or days. `within` is a duration, by default "24h". */
  upcoming(
    query: { within?: string | undefined; automation?: string | undefined } = {},
    { signal }: CallOptions = {},
  ): Promise<Upcoming> {
    return this.#call((client) => client.getUpcoming(query), signal);
  }
}

function isPlainAddress(text: string): boolean {
  const url = parseHttpUrl(text);
  return url !== undefined && url.href === url.origin + url.pathname;
}

function demandKey(idempotencyKey: string): void {
  demand("idempotencyKey", HEADER_TEXT.test(idempotencyKey), "Use ASCII text with no space at either end.");
}

function demand(option: string, holds: boolean, message: string): void {
  if (!holds) throw refusal([errorAt([option], "invalid_field", message)]);
}
