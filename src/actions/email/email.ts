import type { Connection, SmtpSettings } from "../../core/resources/connection.ts";
import type { Mail } from "../../core/steps/email/email.ts";
import type { ActionSender, Outbound } from "../sender.ts";
import type { Mailer } from "./mailer.ts";

export function emailSender({ allowList }: Outbound): ActionSender {
  let mailer: Promise<Mailer> | undefined;
  return {
    async send(input, signal, { connection, reached = [], replyTimeoutMs, attachments }) {
      // nodemailer takes a while to load, and many servers never send mail.
      mailer ??= import("./mailer.ts").then(({ Mailer }) => new Mailer(allowList));
      const through = connection as Connection<SmtpSettings>;
      return (await mailer).send(
        { mail: input as Mail, connection: through, reached, replyTimeoutMs, attachments },
        signal,
      );
    },
    close: async () => (await mailer)?.close(),
  };
}
