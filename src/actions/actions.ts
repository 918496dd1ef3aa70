import type { Json } from "../core/json.ts";
import type { Connection, SmtpSettings } from "../core/resources/connection.ts";
import type { ActionResult, Means } from "../core/steps/action.ts";
import type { Mail } from "../core/steps/email/email.ts";
import type { HttpRequest } from "../core/steps/http/http.ts";
import type { Signal } from "../core/steps/signal.ts";
import type { Sms } from "../core/steps/sms.ts";
import type { Instant } from "../core/time/units.ts";
import { quote } from "../core/wording.ts";
import type { Delivery } from "./email/email.ts";
import { finalFailure } from "./failure.ts";
import { parseAllowList } from "./guard/allow-list.ts";
import { createHttpAction } from "./http/http.ts";
import { type SmsSettings, sendSms } from "./sms/sms.ts";

export interface Actions {
  /**
   * Never rejects. `input` is the step's, with its secrets filled in: an HttpRequest, a Mail or an Sms.
   * The caller aborts `signal` on timeout or shutdown and then ignores the result.
   */
  perform(type: string, input: Json, signal: Signal, means?: Means): Promise<ActionResult>;
  /** Drops every connection, so whatever is still in flight fails. */
  close(): Promise<void>;
}

export interface ActionOptions {
  allowHosts: string[];
  now: () => Instant;
  userAgent: string;
}

/** Throws InvalidValue for a malformed entry in `allowHosts`. */
export function createActions({ allowHosts, now, userAgent }: ActionOptions): Actions {
  const list = parseAllowList(allowHosts);
  const http = createHttpAction(list, userAgent, now);
  const mailInFlight = new Set<AbortController>();

  const performMail = async (delivery: Delivery, signal: Signal): Promise<ActionResult> => {
    const controller = new AbortController();
    signal.onabort = () => controller.abort();
    mailInFlight.add(controller);
    try {
      // nodemailer takes a while to load, and many servers never send mail.
      const { sendMail } = await import("./email/email.ts");
      return await sendMail(list, delivery, controller.signal);
    } finally {
      mailInFlight.delete(controller);
    }
  };

  return {
    async perform(type, input, signal, { connection, signingSecret, reached = [] } = {}) {
      if (signal.aborted) return { outcome: "interrupted" };
      if (type === "http") return http.perform(input as unknown as HttpRequest, signal, signingSecret);
      if (type === "sms") return sendSms(http, input as Sms, connection as Connection<SmsSettings>, signal);
      if (type === "email")
        return performMail(
          { mail: input as Mail, connection: connection as Connection<SmtpSettings>, reached },
          signal,
        );
      return finalFailure("unknown_action", `This version of Belfry cannot perform a step of type ${quote(type)}.`);
    },
    close() {
      for (const controller of mailInFlight) controller.abort();
      return http.close();
    },
  };
}
