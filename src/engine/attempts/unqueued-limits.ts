import { Refusal } from "../../core/problem.ts";
import type { ActionResult } from "../../core/steps/action.ts";
import { formatInstant } from "../../core/time/timestamp.ts";
import { quote } from "../../core/wording.ts";
import { sleep } from "../clock.ts";
import type { BatchWriter } from "../commit/batch-writer.ts";
import type { Environment } from "../environment.ts";
import { newId } from "../ids.ts";
import type { Allowance } from "./limits.ts";

const ASKS_EVERY_MS = 250;

/** Holds a request that has no place in a queue to its connection's limits: a test, or the fetch of an attachment. */
export class UnqueuedLimits {
  readonly #environment: Environment;
  readonly #writer: BatchWriter;

  constructor(environment: Environment, writer: BatchWriter) {
    this.#environment = environment;
    this.#writer = writer;
  }

  /** Refuses without calling `send` if the connection has no room within `patienceMs`. */
  async within(
    workspaceId: number,
    connection: string | undefined,
    send: () => Promise<ActionResult>,
    patienceMs = 0,
  ): Promise<ActionResult> {
    if (connection === undefined) return send();
    const { store, clock, random } = this.#environment;
    const request = { id: newId("req", clock.now(), random), workspaceId, connection, at: clock.now() };
    for (let waitedMs = 0; ; ) {
      request.at = clock.now();
      const allowance = await this.#writer.change("operators", ({ limits }) => limits.admitUnqueued(request));
      if (allowance.count > 0) break;
      const ms = Math.max(ASKS_EVERY_MS, (allowance.freesAt ?? 0) - clock.now());
      waitedMs += ms;
      if (waitedMs > patienceMs) throw busy(connection, allowance);
      await sleep(clock, ms);
    }
    try {
      const result = await send();
      const waitMs = result.outcome === "failed" && result.isRetryable && result.retryAfterMs;
      if (waitMs) await this.#writer.change("operators", ({ limits }) => limits.holdBack(request, waitMs));
      return result;
    } finally {
      await store.write(({ watches }) => watches.endUnqueued(request));
    }
  }
}

function busy(connection: string, { freesAt }: Allowance): Refusal {
  const why =
    freesAt === undefined
      ? "has as many attempts in flight as its concurrency allows. Try again when one has ended."
      : `is held back by its rate or by a Retry-After. Try again at ${formatInstant(freesAt)}.`;
  return new Refusal("conflict", "connection_busy", `Nothing was sent. The connection ${quote(connection)} ${why}`);
}
