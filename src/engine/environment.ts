import type { Json } from "../core/json.ts";
import type { FinalStatus } from "../core/run/run.ts";
import type { TickOutcome } from "../core/schedule/tick.ts";
import type { ActionResult, SendOptions } from "../core/steps/action.ts";
import type { Signal } from "../core/steps/signal.ts";
import type { Keyring } from "../store/keyring.ts";
import type { Conflict, Store } from "../store/store.ts";
import type { Clock } from "./clock.ts";

export type Log = Record<"debug" | "info" | "warn" | "error", (details: object, message: string) => void>;

/** Is told of what has been stored. */
export interface Observer {
  runStarted(trigger: string): void;
  runEnded(status: FinalStatus): void;
  runWoke(latenessMs: number): void;
  /** It was rolled back, and its jobs are tried again. */
  batchConflicted(kind: Conflict["kind"]): void;
  tickDecided(outcome: TickOutcome): void;
  attemptEnded(outcome: ActionResult["outcome"], durationMs: number): void;
}

/** All that the engine takes from outside, so that a test can supply its own. */
export interface Environment {
  store: Store;
  clock: Clock;
  /** From 0 up to 1. */
  random(): number;
  /** Never rejects, and keeps to the timeout in `options`. The caller releases `signal` when it is done with the result. */
  perform(type: string, input: Json, signal: Signal, options: SendOptions): Promise<ActionResult>;
  observer: Observer;
  log: Log;
  retentionMs: number;
  /** Milliseconds, for measuring how long a batch has worked. The default is real time. */
  stopwatch?: (() => number) | undefined;
  /** Encrypts secrets and credentials. */
  keyring: Keyring;
  /** Where links lead. */
  publicUrl?: string | undefined;
}
