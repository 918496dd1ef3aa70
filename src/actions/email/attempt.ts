import { setTimeout as sleep } from "node:timers/promises";
import { domainToASCII } from "node:url";
import type { Connection, SmtpSettings } from "../../core/resources/connection.ts";
import type { AttachmentContent } from "../../core/steps/action.ts";
import { type ActionResult, stoppedBy, UNKNOWN_LIMIT } from "../../core/steps/action.ts";
import type { Mail } from "../../core/steps/email/email.ts";
import type { Signal } from "../../core/steps/signal.ts";
import type { AllowList } from "../guard/allow-list.ts";
import { explainError } from "../http/explain.ts";
import { CLOSING, explainRefusals, explainSilence, explainSmtpError, type SmtpError } from "./explain.ts";
import { composeMessage, recipientsOf } from "./message.ts";
import { IDLE_MS, type SessionPool } from "./pool.ts";
import { nameOf, serverOf } from "./server.ts";
import type { Session } from "./session.ts";

/** A server that has too many connections may be counting another node's idle session. These outlast it. */
const BUSY_WAITS_MS = [IDLE_MS / 8, IDLE_MS / 4, IDLE_MS];

export interface Delivery {
  mail: Mail;
  connection: Connection<SmtpSettings>;
  /** The places of the recipients whom earlier attempts reached. */
  reached: number[];
  attachments?: AttachmentContent[] | undefined;
  /** How long to wait for the reply to the end of the data, in place of the attempt's timeout. */
  replyTimeoutMs?: number | undefined;
}

/** One attempt at a message. It may go through several sessions, but sends the data in one at most. */
export class MailAttempt {
  readonly #list: AllowList;
  readonly #pool: SessionPool;
  readonly #delivery: Delivery;
  readonly #signal: Signal;
  readonly #host: string;
  readonly #stopping = new AbortController();
  readonly #busyWaits = [...BUSY_WAITS_MS];
  #session: Session | undefined;
  #mayReuse = true;
  #triesStartTls = true;
  #replyTimer: NodeJS.Timeout | undefined;
  #isReplyOverdue = false;

  constructor(list: AllowList, pool: SessionPool, delivery: Delivery, signal: Signal) {
    this.#list = list;
    this.#pool = pool;
    this.#delivery = delivery;
    this.#signal = signal;
    this.#host = nameOf(serverOf(delivery.connection.settings));
  }

  /** Never rejects. */
  async run(): Promise<ActionResult> {
    const signal = this.#signal;
    if (signal.aborted) return stoppedBy(signal);
    signal.onabort = () => {
      if (signal.timeoutMs === undefined || this.#replyTimer === undefined) this.stop();
    };
    try {
      return await this.#send();
    } catch (error) {
      return this.#explain(error as SmtpError);
    } finally {
      // The session may serve another attempt by the time of a late abort.
      signal.onabort = null;
      clearTimeout(this.#replyTimer);
    }
  }

  stop(): void {
    this.#stopping.abort();
    this.#session?.destroy();
  }

  async #send(): Promise<ActionResult> {
    const { signal } = this.#stopping;
    for (;;) {
      const session = await this.#pool.take(this.#delivery.connection, this.#mayReuse, signal);
      const isReused = session.stage === "ready";
      this.#session = session;
      try {
        signal.throwIfAborted();
        if (!isReused) await session.open(this.#list, { triesStartTls: this.#triesStartTls });
        const result = await this.#deliver(session);
        this.#pool.keep(session);
        return result;
      } catch (error) {
        void this.#pool.discard(session);
        await this.#recover(session, isReused, error as SmtpError);
      }
    }
  }

  /** Throws the error again, unless another session may do better. */
  async #recover(session: Session, isReused: boolean, error: SmtpError): Promise<void> {
    const { command, responseCode } = error;
    const isClosed = responseCode === undefined || responseCode === CLOSING;
    // A server that takes only so many messages in a session says so at the next sender.
    if (isReused && session.stage === "ready" && (isClosed || command === "MAIL FROM")) this.#mayReuse = false;
    // nodemailer could go on in the same session after a refusal, but would then not log in.
    else if (this.#triesStartTls && session.failedAtOptionalTls(error)) this.#triesStartTls = false;
    else if (session.stage === "greeting" && responseCode === CLOSING && this.#busyWaits.length > 0) {
      await sleep(this.#busyWaits.shift(), undefined, { signal: this.#stopping.signal });
    } else throw error;
  }

  async #deliver(session: Session): Promise<ActionResult> {
    const { mail, connection, reached, attachments } = this.#delivery;
    const everyone = recipientsOf(mail);
    const pending = [...everyone.keys()].filter((place) => !reached.includes(place));
    const message = composeMessage(
      mail,
      connection.settings.from,
      pending.map((place) => everyone[place] as string),
      attachments,
    );
    const { rejected, rejectedErrors = [] } = await session.send(message, () => this.#startReplyTimer());
    if (rejected.length === 0) return { outcome: "succeeded", output: { message_id: mail.message_id } };
    const refused = new Set(rejected.map(comparable));
    const accepted = pending.filter((place) => !refused.has(comparable(everyone[place] as string)));
    return explainRefusals(rejectedErrors, this.#host, [...reached, ...accepted]);
  }

  #startReplyTimer(): void {
    const { replyTimeoutMs } = this.#delivery;
    if (replyTimeoutMs === undefined) return;
    this.#replyTimer = setTimeout(() => {
      this.#isReplyOverdue = true;
      this.stop();
    }, replyTimeoutMs);
  }

  #explain(error: SmtpError): ActionResult {
    const { reached, replyTimeoutMs } = this.#delivery;
    const stage = this.#session?.stage;
    const isSent = stage === "sent";
    if (this.#isReplyOverdue) return explainSilence(this.#host, replyTimeoutMs as number);
    if (this.#stopping.signal.aborted) return stoppedBy(this.#signal, isSent ? UNKNOWN_LIMIT.withoutKey : undefined);
    if (stage === "connecting") return explainError(error, this.#host);
    if (error.rejectedErrors?.length) return explainRefusals(error.rejectedErrors, this.#host, reached);
    return explainSmtpError(error, this.#host, isSent);
  }
}

/** nodemailer reports an address in the form in which it sent it. */
function comparable(address: string): string {
  const at = address.lastIndexOf("@");
  return `${address.slice(0, at).replace(/^"|"$/g, "")}@${domainToASCII(address.slice(at + 1))}`;
}
