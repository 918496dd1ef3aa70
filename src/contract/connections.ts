// No message repeats a credential, nor a URL, which may hold one.
import { z } from "zod";
import { parseHttpUrl } from "../core/http-url.ts";
import { choice, type Field, field } from "../core/schema/fields.ts";
import { asField, invalidField } from "../core/schema/readers.ts";
import { parseMailbox, writeMailbox } from "../core/steps/email/address.ts";
import { parseSender } from "../core/steps/sms.ts";
import { secretValue, secretView } from "./resources.ts";

const KEPT = "Left out, the stored one is kept, as long as the server's address stays the same.";

function parsedText<Value>(meta: z.core.GlobalMeta, parse: (text: string) => Value): Field<Value> {
  return field({ type: "string", ...meta }, (value) => {
    if (typeof value !== "string") throw invalidField("Expected text here. Put it in quotes.");
    return asField(() => parse(value.trim()));
  });
}

function matching(pattern: RegExp, expectation: string): Field<string> {
  return parsedText({ pattern: pattern.source }, (text) => {
    if (pattern.test(text)) return text;
    throw invalidField(expectation);
  });
}

const smtpUrl = parsedText({ examples: ["smtp://mail.example.com:587", "smtps://mail.example.com"] }, (text) => {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  const isMail = url && /^smtps?:$/.test(url.protocol) && url.port !== "0" && parseHttpUrl(`http://${url.host}`);
  if (isMail && url.pathname.length <= 1 && url.search === "" && url.hash === "") return url;
  throw invalidField(
    'Write the address as in "smtp://mail.example.com:587" or "smtps://mail.example.com:465", with nothing after the port. A password with special characters is best given as "password".',
  );
});

const baseUrl = parsedText({}, (text) => {
  const url = parseHttpUrl(text);
  if (url && url.href === url.origin + url.pathname) return url.href.replace(/\/+$/, "");
  throw invalidField('Write the address as in "https://api.example.com", with no password or query.');
})
  .nullish()
  .describe("Default: the provider's own.");

const sender = parsedText({ examples: ["+14155550123"] }, parseSender).describe("Unless a step names another.");
const token = matching(/^[!-~]{1,1000}$/, "Paste it as one line, with no spaces.")
  .optional()
  .describe(KEPT);

export const CONNECTION_REQUESTS = {
  smtp: z.strictObject({
    type: choice(["smtp"]),
    url: smtpUrl.describe("It may hold a user and a password."),
    from: parsedText({}, (text) => writeMailbox(parseMailbox(text))).describe("Unless a step names another."),
    username: secretValue.nullish().describe(`${KEPT} Null removes it and the password.`),
    password: secretValue.nullish().describe(KEPT),
    tls: choice(["required", "optional"])
      .nullish()
      .describe("Of STARTTLS with a valid certificate. Default: required if a password would leave the machine."),
  }),
  twilio: z.strictObject({
    type: choice(["twilio"]),
    account_sid: matching(/^AC\w{1,64}$/, 'An account SID starts with "AC". Copy it from the Twilio console.'),
    api_key_sid: matching(/^SK\w{1,64}$/, 'The SID of an API key starts with "SK".')
      .nullish()
      .describe("With this, `auth_token` is that key's secret."),
    auth_token: token,
    from: sender,
    base_url: baseUrl,
  }),
  bird: z.strictObject({ type: choice(["bird"]), api_key: token, from: sender, base_url: baseUrl }),
};

export const connectionRequest = z.union(Object.values(CONNECTION_REQUESTS));
export type ConnectionRequest = z.input<typeof connectionRequest>;

const common = secretView.extend({ from: z.string(), has_credentials: z.boolean() });

export const connectionView = z.discriminatedUnion("type", [
  common.extend({ type: z.literal("smtp"), url: z.string(), tls: z.enum(["required", "optional"]).nullable() }),
  common.extend({
    type: z.literal("twilio"),
    account_sid: z.string(),
    api_key_sid: z.string().nullable(),
    base_url: z.string().nullable(),
  }),
  common.extend({ type: z.literal("bird"), base_url: z.string().nullable() }),
]);
export type ConnectionView = z.output<typeof connectionView>;

export const connectionTestRequest = z.strictObject({ to: z.string().describe("An email address or a phone number.") });

export const connectionTestView = z.object({
  sent: z.boolean().describe("Whether the mail server or the provider took the message."),
  message_id: z.string().nullable(),
  error: z.object({ code: z.string(), message: z.string() }).nullable(),
});
export type ConnectionTestView = z.output<typeof connectionTestView>;
