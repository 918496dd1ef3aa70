import { parsePhoneNumberFromString } from "libphonenumber-js/min";
import { z } from "zod";
import { readText } from "../expression/fields.ts";
import type { Template } from "../expression/template.ts";
import { formatCount, LIMITS } from "../limits.ts";
import { InvalidValue } from "../problem.ts";
import { resourceName } from "../resources/names.ts";
import { type Field, field } from "../schema/fields.ts";
import { asField } from "../schema/readers.ts";
import { quote } from "../wording.ts";
import { actionSettings, retryField, timeoutField } from "./action-fields.ts";
import type { Sending } from "./action-type.ts";
import { defineMessage } from "./message.ts";
import { lengthInSegments } from "./sms-segments.ts";
import type { Entry } from "./step.ts";
import { MESSAGE, supposeSent } from "./supposed-message.ts";
import { checkTranslations, languageField, translate, translationsField } from "./translations.ts";

/** An sms step's input. It is stored on entry, so every attempt sends the same. */
export type Sms = {
  connection: string;
  to: string;
  from?: string;
  language?: string;
  text: string;
  idempotency_key: string;
};

const PUNCTUATION = /[\s()./\p{Pd}\p{Cf}]/gu;
const NUMBER = /^\+[1-9]\d{6,14}$/;

/** A number without its country code is refused and never guessed, since it would reach a stranger. */
export function parsePhoneNumber(written: string): string {
  // A zero after the country code is mostly for callers within the country. The library knows where, as in Italy, it stays.
  const readings = [written.replace("(0)", ""), written].map((text) => text.replace(PUNCTUATION, ""));
  const [plain] = readings as [string];
  if (NUMBER.test(plain)) {
    const parsed = readings.map((text) => parsePhoneNumberFromString(text));
    // Its list of ranges ages, so it refuses nothing: the provider decides.
    return (parsed.find((number) => number?.isValid()) ?? parsed[0])?.number ?? plain;
  }
  throw new InvalidValue(
    "invalid_address",
    `${quote(written)} is not a phone number with a country code. Start with + and that code, as in +14155550123.`,
  );
}

/** A number, a short code, a name or the id of a messaging service. Only the provider knows which are valid. */
export function parseSender(written: string): string {
  const sender = written.trim();
  if (sender.startsWith("+")) return parsePhoneNumber(sender);
  if (/^\P{C}{1,64}$/u.test(sender)) return sender;
  throw new InvalidValue("invalid_address", `${quote(written)} is not a sender. Use a number or a short name.`);
}

/** A literal that would fail every run is refused at publishing. */
function checkedField(
  check: (literal: string) => string,
  jsonSchema: z.core.GlobalMeta = { type: ["string", "number", "boolean"] },
): Field<Template> {
  return field(jsonSchema, (value): Template => {
    const template = readText(value);
    const { literal } = template;
    if (literal !== undefined) asField(() => check(literal));
    return template;
  });
}

export const sms = defineMessage(parsePhoneNumber, {
  type: "sms",
  summary: "Sends a text message.",
  fields: {
    connection: resourceName("texts").describe("The name of a Twilio or Bird connection."),
    to: checkedField(parsePhoneNumber, { type: "string", examples: ["+14155550123"] }).describe(
      "A number with its country code.",
    ),
    from: checkedField(parseSender).optional().describe("Default: the connection's."),
    text: checkedField(checkedText),
    language: languageField,
    translations: translationsField(z.strictObject({ text: checkedField(checkedText) })),
    timeout: timeoutField,
    retry: retryField,
  },
  resources: { connection: "connection" },
  action: {
    ...MESSAGE,
    describe(input): Sending {
      const { connection, from, to, language, text } = input as Sms;
      const what = `a text message through ${connection}`;
      return {
        what,
        brief: `to ${to}: “${text}”`,
        fields: { from, to, language, length: lengthInSegments(text) },
        content: { text },
      };
    },
    testInput: ({ connection, to, text, idempotencyKey }): Sms => ({
      connection,
      to: parsePhoneNumber(to),
      text,
      idempotency_key: idempotencyKey,
    }),
  },
  rules: checkTranslations,
  behaviour: (fields) => ({
    outputFields: ["message_id"],
    action: { ...actionSettings(fields), suppose: supposeSent },
    enter(outer): Entry {
      const { language, choices, context } = translate(fields, outer);
      const read = (template: Template, parse: (written: string) => string): string => {
        const written = template.wholeText(context, "a phone number or a sender", "invalid_address");
        return template.isConcealedIn(context) ? written : parse(written);
      };
      const input = {
        connection: fields.connection,
        to: read(fields.to, parsePhoneNumber),
        ...(fields.from && { from: read(fields.from, parseSender) }),
        ...(language && { language }),
        text: checkedText((choices[0] ?? fields).text.text(context)),
        idempotency_key: context.idempotencyKey,
      };
      return { kind: "act", input };
    },
  }),
});

function checkedText(message: string): string {
  if (message.trim() === "") throw new InvalidValue("empty_message", "The text is empty, so there is nothing to send.");
  if (message.length <= LIMITS.smsCharacters) return message;
  const [length, limit] = [message.length, LIMITS.smsCharacters].map(formatCount);
  throw new InvalidValue("too_large", `The text has ${length} characters, and the limit is ${limit}. Shorten it.`);
}
