import { z } from "zod";
import { text } from "../../expression/fields.ts";
import type { Template } from "../../expression/template.ts";
import { LIMITS } from "../../limits.ts";
import { InvalidValue } from "../../problem.ts";
import { resourceName } from "../../resources/names.ts";
import { formatInstant } from "../../time/timestamp.ts";
import { MINUTE } from "../../time/units.ts";
import { standardEmailAddress } from "../../topics/address.ts";
import { actionSettings, retryField, timeoutField } from "../action-fields.ts";
import type { ConnectionTest, Sending } from "../action-type.ts";
import { defineMessage } from "../message.ts";
import type { Entry, StepContext } from "../step.ts";
import { MESSAGE, supposeSent } from "../supposed-message.ts";
import { checkTranslations, languageField, translate, translationsField } from "../translations.ts";
import {
  addressesField,
  countLiteralAddresses,
  oneLine,
  parseMailbox,
  renderAddresses,
  writeMailbox,
} from "./address.ts";
import type { Attachment } from "./attachments.ts";
import { attachmentsField, connectionsOfAttachments, describeAttachment, renderAttachments } from "./attachments.ts";
import { checkMailHeaders, mailHeadersField, renderMailHeaders } from "./headers.ts";
import { renderHtml } from "./html.ts";
import { messageIdFor } from "./message-id.ts";

/** One address, or a list of several. */
type Addresses = string | string[];

/** An email step's input. It is stored on entry, so every attempt sends the same. */
export type Mail = {
  connection: string;
  from?: string;
  to: Addresses;
  cc?: Addresses;
  bcc?: Addresses;
  reply_to?: Addresses;
  language?: string;
  subject: string;
  text?: string;
  html?: string;
  headers?: Record<string, string>;
  attachments?: Attachment[];
  /** Set if it has a topic. */
  unsubscribe_url?: string;
  message_id: string;
  date: string;
};

const ADDRESS_FIELDS = ["from", "to", "cc", "bcc", "reply_to"] as const;

/** RFC 5321, 4.5.3.2.6: a client that gives up sooner on the reply to the end of the data delivers copies. */
const REPLY_TIMEOUT_MS = 10 * MINUTE;

export const email = defineMessage(standardEmailAddress, {
  type: "email",
  summary: "Sends an email.",
  fields: {
    connection: resourceName("mail").describe("The name of an SMTP connection."),
    to: addressesField.describe("One address, or a list."),
    cc: addressesField.optional(),
    bcc: addressesField.optional(),
    from: addressesField.optional().describe("Default: the connection's."),
    reply_to: addressesField.optional(),
    subject: text,
    text: text.optional().describe("The message as plain text."),
    html: text.optional().describe("The message as HTML. Mapped values are escaped."),
    language: languageField,
    translations: translationsField(z.strictObject({ subject: text, text, html: text }).partial()),
    attachments: attachmentsField.optional(),
    headers: mailHeadersField.optional(),
    timeout: timeoutField.describe("For one whole attempt. Default 30s to send the message, and 10m for the reply."),
    retry: retryField,
  },
  resources: { connection: "connection" },
  innerConnections: connectionsOfAttachments,
  action: { ...MESSAGE, describe: (input) => describeMail(input as Mail), testInput: testMail },
  rules(given, report) {
    checkTranslations(given, report);
    checkMailHeaders(given, report);
    if (given.text === undefined && given.html === undefined) report(["text"], 'Add "text", "html" or both.');
    const isEmpty = Array.isArray(given.to) && given.to.every((each: Template) => each.literal === "");
    if (isEmpty) report(["to"], 'Name a recipient, as in "ada@example.com".');
    for (const name of ADDRESS_FIELDS) {
      const excess = Array.isArray(given[name]) && excessIn(name, countLiteralAddresses(given[name]));
      if (excess) report([name], excess);
    }
  },
  behaviour: (fields) => ({
    outputFields: ["message_id"],
    action: {
      ...actionSettings(fields),
      replyTimeoutMs: fields.timeout === undefined ? REPLY_TIMEOUT_MS : undefined,
      hasAttachments: fields.attachments !== undefined,
      suppose: supposeSent,
      withDate: (input, now) => ({ ...(input as Mail), date: formatInstant(now) }),
      withSender: (input, idempotencyKey, sender) => ({
        ...(input as Mail),
        message_id: messageIdFor(idempotencyKey, (input as Mail).from, sender),
      }),
    },
    enter(outer): Entry {
      const { language, choices, context } = translate(fields, outer);
      const subject = choices.find((each) => each.subject)?.subject ?? fields.subject;
      // The two come from one language, since a mail program shows only one of them.
      const body = choices.find((each) => each.text ?? each.html) ?? fields;
      const addresses = renderAddressFields(fields, context);
      const input = {
        connection: fields.connection,
        ...addresses,
        ...(language && { language }),
        subject: oneLine(subject.text(context)),
        ...(body.text && { text: body.text.text(context) }),
        ...(body.html && { html: renderHtml(body.html, context) }),
        ...(fields.headers && { headers: renderMailHeaders(fields.headers, context) }),
        ...(fields.attachments && { attachments: renderAttachments(fields.attachments, context) }),
        message_id: messageIdFor(context.idempotencyKey, addresses.from as string | undefined),
        date: formatInstant(context.now),
      };
      return { kind: "act", input };
    },
  }),
});

function describeMail(mail: Mail): Sending {
  const { connection, from, to, cc, bcc, reply_to, language, subject, text, html } = mail;
  return {
    what: `an email through ${connection}`,
    brief: `“${subject}” to ${[to].flat().join(", ")}`,
    fields: { from, to, cc, bcc, "reply-to": reply_to, language, ...mail.headers, subject },
    content: { text, html },
    attachments: mail.attachments?.map(describeAttachment),
  };
}

function testMail({ connection, to, sender, text, idempotencyKey, now }: ConnectionTest): Mail {
  return {
    connection,
    to: writeMailbox(parseMailbox(to)),
    subject: "A test from Belfry",
    text,
    message_id: messageIdFor(idempotencyKey, sender),
    date: formatInstant(now),
  };
}

function renderAddressFields(
  fields: Partial<Record<(typeof ADDRESS_FIELDS)[number], Template[] | undefined>>,
  context: StepContext,
): Record<string, Addresses> {
  const rendered: Record<string, Addresses> = {};
  for (const name of ADDRESS_FIELDS) {
    const addresses = renderAddresses(fields[name] ?? [], context);
    const excess = excessIn(name, addresses.length);
    if (excess) throw new InvalidValue("invalid_address", excess);
    if (addresses.length > 0) rendered[name] = addresses.length === 1 ? (addresses[0] as string) : addresses;
    else if (name === "to") throw new InvalidValue("invalid_address", '"to" is empty, so there is nobody to write to.');
  }
  return rendered;
}

function excessIn(name: (typeof ADDRESS_FIELDS)[number], count: number): string | undefined {
  const most = name === "from" ? 1 : LIMITS.recipients;
  return count > most ? `"${name}" has ${count} addresses, and the limit is ${most}.` : undefined;
}
