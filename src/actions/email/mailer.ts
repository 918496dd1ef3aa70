import type { ActionResult } from "../../core/steps/action.ts";
import type { Signal } from "../../core/steps/signal.ts";
import type { AllowList } from "../guard/allow-list.ts";
import { type Delivery, MailAttempt } from "./attempt.ts";
import { SessionPool } from "./pool.ts";

/** Sends the mail of all connections. */
export class Mailer {
  readonly #list: AllowList;
  readonly #pool = new SessionPool();
  readonly #inFlight = new Set<MailAttempt>();

  constructor(list: AllowList) {
    this.#list = list;
  }

  async send(delivery: Delivery, signal: Signal): Promise<ActionResult> {
    const attempt = new MailAttempt(this.#list, this.#pool, delivery, signal);
    this.#inFlight.add(attempt);
    try {
      return await attempt.run();
    } finally {
      this.#inFlight.delete(attempt);
    }
  }

  close(): Promise<void> {
    for (const attempt of this.#inFlight) attempt.stop();
    return this.#pool.closeIdle();
  }
}
