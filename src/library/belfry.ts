import { randomUUID } from "node:crypto";
import { BelfryClient } from "../client/client.ts";
import { parseHttpUrl } from "../core/http-url.ts";
import { errorAt } from "../core/problem.ts";
import { isActive } from "../core/run/run.ts";
import { asSent, definitionOf, refusal } from "./input.ts";
import { LONGEST_TIMER_MS, REAL_TIMER, withRetries } from "./retry.ts";
import type { Automation, Publication, Receipt, Run, RunStatus, RunSummary } from "./shapes.ts";

const DEFAULT_TIMEOUT_MS = 30_000;
const DEFAULT_RETRY_FOR_MS = 30_000;
const RUNS_PER_PAGE = 200;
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
}

export interface StartRequest {
  /** What the run sees as trigger.data. Default: {}. */
  data?: unknown;
  /** What the run is about, such as an order's id. */
  key?: string | undefined;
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
  /** An event that repeats it does nothing. Default: a new one for each call. */
  id?: string | undefined;
  data?: unknown;
}

export interface RunFilter {
  automation?: string | undefined;
  status?: RunStatus | readonly RunStatus[] | undefined;
  key?: string | undefined;
}

/** A client of one server. It retries what fails in passing, and no retry does anything twice. */
export class Belfry {
  readonly #connection: { url: string; apiKey: string; timeoutMs: number };
  readonly #retryForMs: number;

  constructor({ url, apiKey, timeoutMs = DEFAULT_TIMEOUT_MS, retryForMs = DEFAULT_RETRY_FOR_MS }: BelfryOptions) {
    // These would look like a server that is down, and be retried. The messages leave out what may be secret.
    demand("url", isPlainAddress(url), "Expected a plain address, as in http://127.0.0.1:4747.");
    demand("apiKey", HEADER_TEXT.test(apiKey?.trim() ?? ""), 'Expected a key, as "belfry keys create" gives one.');
    demand("timeoutMs", timeoutMs > 0, "Expected a number of milliseconds above 0.");
    demand("retryForMs", retryForMs >= 0, "Expected a number of milliseconds, or 0 for no retries.");
    this.#connection = { url: url.trim(), apiKey: apiKey.trim(), timeoutMs: Math.min(timeoutMs, LONGEST_TIMER_MS) };
    this.#retryForMs = retryForMs;
  }

  /** Saves and publishes all, or none. A string is the text of an automation's file, in YAML or JSON. */
  publish(automation: Automation | string, options?: PublishOptions): Promise<Publication>;
  publish(automations: readonly (Automation | string)[], options?: PublishOptions): Promise<Publication[]>;
  async publish(given: unknown, { dryRun, signal }: PublishOptions = {}): Promise<Publication | Publication[]> {
    const definitions = await Promise.all(asSent([given].flat()).map(definitionOf));
    const { automations } = await this.#call((client) => client.publish(definitions, { dryRun }), signal);
    return Array.isArray(given) ? automations : (automations[0] as Publication);
  }

  /** Resolves once the run is on disk. */
  async start(automation: string, request: StartRequest = {}, options: StartOptions = {}): Promise<Run> {
    const { idempotencyKey = randomUUID(), signal } = options;
    demand("idempotencyKey", HEADER_TEXT.test(idempotencyKey), "Use ASCII text with no space at either end.");
    const body = asSent(request);
    return this.#call((client) => client.startRun(automation, body, { idempotencyKey }), signal);
  }

  /** Resolves once the events are on disk. A list is stored whole, or refused whole. */
  send(event: SentEvent, options?: CallOptions): Promise<Receipt>;
  send(events: readonly SentEvent[], options?: CallOptions): Promise<Receipt[]>;
  async send(given: SentEvent | readonly SentEvent[], { signal }: CallOptions = {}): Promise<Receipt | Receipt[]> {
    const events = asSent([given].flat());
    const named = events.map((event) => ({ ...event, id: event.id ?? `evt_${randomUUID()}` }));
    const request = async ({ events: api }: BelfryClient): Promise<Receipt[]> =>
      Array.isArray(given) ? (await api.sendMany(named)).data : [await api.send(named[0] as SentEvent)];
    const data = await this.#call(request, signal);
    // An id that was made here can only have been seen in an earlier try of this call.
    const receipts = data.map(({ id, duplicate }, index) => ({ id, duplicate: duplicate && !!events[index]?.id }));
    return Array.isArray(given) ? receipts : (receipts[0] as Receipt);
  }

  /** The runs that match, newest first and without their steps. Pages are fetched as the loop needs them. */
  async *runs(filter: RunFilter = {}, { signal }: CallOptions = {}): AsyncGenerator<RunSummary, void, undefined> {
    let cursor: string | undefined;
    do {
      const page = await this.#call((client) => client.listRuns({ ...filter, limit: RUNS_PER_PAGE, cursor }), signal);
      yield* page.data;
      cursor = page.next_cursor ?? undefined;
    } while (cursor !== undefined);
  }

  /** The run as it is now, with its steps. */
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

  #call<Answer>(request: (client: BelfryClient) => Promise<Answer>, signal: AbortSignal | undefined): Promise<Answer> {
    const client = new BelfryClient({ ...this.#connection, signal });
    return withRetries(() => request(client), this.#retryForMs, signal);
  }
}

function isPlainAddress(text: string): boolean {
  const url = parseHttpUrl(text);
  return url !== undefined && url.href === url.origin + url.pathname;
}

function demand(option: string, holds: boolean, message: string): void {
  if (!holds) throw refusal([errorAt([option], "invalid_field", message)]);
}
