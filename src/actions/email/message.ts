import { createHash } from "node:crypto";
import type { SendMailOptions } from "nodemailer";
import { encodeWords } from "nodemailer/lib/mime-funcs";
import type { AttachmentContent } from "../../core/steps/action.ts";
import { type Mailbox, parseMailbox } from "../../core/steps/email/address.ts";
import type { Mail } from "../../core/steps/email/email.ts";
import { textOfHtml } from "../../core/steps/email/html-text.ts";
import { composeAttachments } from "./attachments.ts";

/** Each once, in an order that is the same for every attempt. */
export function recipientsOf({ to, cc, bcc }: Mail): string[] {
  return [...new Set([to, cc, bcc].flatMap(mailboxesOf).map(({ address }) => address))];
}

/** Nothing in it is random or taken from the clock, so every attempt sends the same bytes. */
export function composeMessage(
  mail: Mail,
  defaultFrom: string,
  recipients: string[],
  attachments: AttachmentContent[] = [],
): SendMailOptions {
  const from = parseMailbox(mail.from ?? defaultFrom);
  return {
    envelope: { from: from.address, to: recipients },
    from,
    to: mailboxesOf(mail.to),
    cc: mailboxesOf(mail.cc),
    replyTo: mailboxesOf(mail.reply_to),
    subject: mail.subject,
    text: mail.text ?? textOfHtml(mail.html ?? ""),
    html: mail.html,
    headers: Object.entries({ ...mail.headers, ...unsubscribeHeaders(mail) }).map(([key, value]) => ({
      key,
      value: withPhraseEncoded(value),
    })),
    ...composeAttachments(mail, attachments, { organizer: from, attendees: [mail.to, mail.cc].flatMap(mailboxesOf) }),
    messageId: mail.message_id,
    date: new Date(mail.date),
    baseBoundary: createHash("sha256").update(mail.message_id).digest("hex").slice(0, 16),
    disableFileAccess: true,
    disableUrlAccess: true,
  };
}

/** The library would encode all of "Café <news.example.com>", and filters look for the part in brackets. */
function withPhraseEncoded(value: string): string {
  const at = value.lastIndexOf(" <");
  return at > 0 && value.endsWith(">") ? encodeWords(value.slice(0, at), "Q", 52, true) + value.slice(at) : value;
}

/** RFC 8058: a mail program unsubscribes with one POST to the address. */
function unsubscribeHeaders({ unsubscribe_url }: Mail): Record<string, string> {
  if (unsubscribe_url === undefined) return {};
  return { "List-Unsubscribe": `<${unsubscribe_url}>`, "List-Unsubscribe-Post": "List-Unsubscribe=One-Click" };
}

function mailboxesOf(addresses: string | string[] | undefined): Mailbox[] {
  return [addresses ?? []].flat().map(parseMailbox);
}
