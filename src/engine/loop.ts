import { type Instant, SECOND } from "../core/time/units.ts";
import type { Environment } from "./environment.ts";

const RETRY_MS = SECOND;

export interface LoopTask {
  name: string;
  /** No sleep is longer, so a jump of the clock or a lost wake-up costs no more than this. */
  longestSleepMs: number;
  /** Does a bounded amount of work, and gives the instant at which there is more, if it knows of one. */
  pass(): Promise<Instant | null>;
}

/** Repeats one background task. A pass that fails is tried again, and never ends the loop. */
export class Loop {
  readonly #task: LoopTask;
  readonly #environment: Pick<Environment, "clock" | "log">;
  #wakeAt = Number.POSITIVE_INFINITY;
  #cancelSleep: (() => void) | undefined;
  #passing: Promise<void> | undefined;
  #isRunning = false;
  #isFailing = false;

  constructor(task: LoopTask, environment: Pick<Environment, "clock" | "log">) {
    this.#task = task;
    this.#environment = environment;
  }

  start(): void {
    this.#isRunning = true;
    this.#begin();
  }

  /** Makes sure that a pass begins no later than the instant. */
  wakeBy(instant: Instant): void {
    if (instant >= this.#wakeAt) return;
    this.#wakeAt = instant;
    if (this.#isRunning && this.#passing === undefined && !this.#isFailing) this.#sleep();
  }

  async stop(): Promise<void> {
    this.#isRunning = false;
    this.#cancelSleep?.();
    await this.#passing;
  }

  #begin(): void {
    this.#wakeAt = Number.POSITIVE_INFINITY;
    this.#passing = this.#pass().then(() => {
      this.#passing = undefined;
      if (this.#isRunning) this.#sleep();
    });
  }

  async #pass(): Promise<void> {
    const { log } = this.#environment;
    const { name } = this.#task;
    try {
      const next = await this.#task.pass();
      this.#wakeAt = Math.min(this.#wakeAt, next ?? Number.POSITIVE_INFINITY);
      if (this.#isFailing) log.info({}, `The ${name} works again.`);
      this.#isFailing = false;
    } catch (error) {
      if (!this.#isFailing) log.error({ err: error }, `The ${name} failed, and will keep trying.`);
      this.#isFailing = true;
    }
  }

  #sleep(): void {
    const { clock } = this.#environment;
    const now = clock.now();
    this.#cancelSleep?.();
    const ms = this.#isFailing ? RETRY_MS : Math.min(this.#wakeAt - now, this.#task.longestSleepMs);
    if (ms > 0) this.#cancelSleep = clock.setTimer(ms, () => this.#begin());
    else this.#begin();
  }
}
