// No message repeats a credential, nor a URL, which may hold one.
import { z } from "zod";
import { rateField } from "../core/automation/settings.ts";
import { parseHttpUrl } from "../core/http-url.ts";
import { LIMITS } from "../core/limits.ts";
import { DEFAULT_SMTP_CONCURRENCY } from "../core/resources/connection.ts";
import { instantView } from "../core/run/view.ts";
import { choice, type Field, field, integer } from "../core/schema/fields.ts";
import { asField, invalidField } from "../core/schema/readers.ts";
import { parseMailbox, writeMailbox } from "../core/steps/email/address.ts";
import { SET_BY_CONNECTION } from "../core/steps/http/headers.ts";
import { parseSender } from "../core/steps/sms.ts";
import { secretValue, secretView } from "./resources.ts";

const KEPT = "Left out, the stored one is kept, as long as the server's address stays the same.";

function parsedText<Value>(meta: z.core.GlobalMeta, parse: (text: string) => Value): Field<Value, string> {
  return field({ type: "string", ...meta }, (value) => {
    if (typeof value !== "string") throw invalidField("Expected text here. Put it in quotes.");
    return asField(() => parse(value.trim()));
  });
}

function matching(pattern: RegExp, expectation: string): Field<string, string> {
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

const ownBaseUrl = parsedText({}, (text) => {
  const url = parseHttpUrl(text);
  if (url && url.href === url.origin + url.pathname) return url.href.replace(/\/+$/, "");
  throw invalidField('Write the address as in "https://api.example.com", with no password or query.');
});
const baseUrl = ownBaseUrl.nullish().describe("Default: the provider's own.");

const endpointUrl = parsedText({ examples: ["https://id.example.com/token"] }, (text) => {
  const url = parseHttpUrl(text);
  if (url && url.href === url.origin + url.pathname + url.search) return url.href;
  throw invalidField('Write the address as in "https://id.example.com/token", with no password.');
});
const headerValue = matching(
  /^(?!.*\{\{)[ -~]{1,8000}$/,
  "Paste the value itself, as one line of plain ASCII. A connection takes no expressions.",
)
  .optional()
  .describe(KEPT);

export const AUTH_REQUESTS = {
  bearer: z.strictObject({ type: choice(["bearer"]), token: headerValue }),
  basic: z.strictObject({
    type: choice(["basic"]),
    username: matching(/^[^:]{1,1000}$/, "A user's name has no colon.")
      .optional()
      .describe(KEPT),
    password: z.string().max(LIMITS.secretCharacters).optional().describe(`${KEPT} It may be empty.`),
  }),
  header: z.strictObject({
    type: choice(["header"]),
    name: parsedText({ examples: ["X-API-Key"] }, (text) => {
      if (/^[a-z\d][\w-]{0,99}$/i.test(text) && ![...SET_BY_CONNECTION, "host"].includes(text.toLowerCase()))
        return text;
      throw invalidField("Name the header that carries the key, as in X-API-Key.");
    }),
    value: headerValue,
  }),
  oauth2: z.strictObject({
    type: choice(["oauth2"]),
    token_url: endpointUrl,
    authorize_url: endpointUrl.nullish().describe("With this, an admin grants access through the Connect button."),
    client_id: headerValue.unwrap(),
    client_secret: headerValue.describe("Left out, the stored one is kept, unless one of the two URLs changes."),
    scope: z.string().max(LIMITS.variableCharacters).nullish().describe("With blanks between several."),
    audience: z
      .string()
      .max(LIMITS.variableCharacters)
      .nullish()
      .describe("The API that the tokens are for. Auth0 needs it."),
  }),
};

const sender = parsedText({ examples: ["+14155550123"] }, parseSender).describe("Unless a step names another.");
const token = matching(/^[!-~]{1,1000}$/, "Paste it as one line, with no spaces.")
  .optional()
  .describe(KEPT);

const CONCURRENCY = "How many messages or requests may be in flight at once, over all automations and nodes.";
const concurrency = integer(1, LIMITS.rate).nullish();
const rate = rateField.nullish().describe("How many may start within any period of this length.");
const limits = { concurrency: concurrency.describe(`${CONCURRENCY} Default: no limit.`), rate };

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
    concurrency: concurrency.describe(`${CONCURRENCY} Default: ${DEFAULT_SMTP_CONCURRENCY}.`),
    rate,
    auth: AUTH_REQUESTS.oauth2.nullish().describe("In place of a password. The user is `username`, or else `from`."),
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
    ...limits,
  }),
  bird: z.strictObject({
    type: choice(["bird"]),
    api_key: token,
    from: sender,
    base_url: baseUrl,
    ...limits,
  }),
  http: z.strictObject({
    type: choice(["http"]),
    base_url: ownBaseUrl.describe("A step's `url` is added to it."),
    auth: z.union(Object.values(AUTH_REQUESTS)).nullish(),
    ...limits,
  }),
};

export const connectionRequest = z.union(Object.values(CONNECTION_REQUESTS));
export type ConnectionRequest = z.input<typeof connectionRequest>;

const common = secretView.extend({
  concurrency: z.int().nullable().describe(`${CONCURRENCY} Null is no limit.`),
  rate: z.object({ limit: z.int(), per: z.string() }).nullable(),
  has_credentials: z.boolean(),
  status: z.enum(["ready", "not_connected", "failed"]).describe("Runs wait for a connection that is not ready."),
  error: z.object({ code: z.string(), message: z.string() }).nullable().describe("Why it has failed."),
  held_until: instantView.nullable().describe("Until when a Retry-After holds it back."),
});
const messaging = common.extend({ from: z.string() });

const oauthView = z.object({
  type: z.literal("oauth2"),
  token_url: z.string(),
  authorize_url: z.string().nullable(),
  client_id: z.string(),
  scope: z.string().nullable(),
  audience: z.string().nullable(),
});
const authView = z.union([
  z.object({ type: z.enum(["bearer", "basic"]) }),
  z.object({ type: z.literal("header"), name: z.string() }),
  oauthView,
]);

export const connectionView = z.discriminatedUnion("type", [
  messaging.extend({
    type: z.literal("smtp"),
    url: z.string(),
    auth: oauthView.nullish(),
    tls: z.enum(["required", "optional"]).nullable(),
  }),
  messaging.extend({
    type: z.literal("twilio"),
    account_sid: z.string(),
    api_key_sid: z.string().nullable(),
    base_url: z.string().nullable(),
  }),
  messaging.extend({ type: z.literal("bird"), base_url: z.string().nullable() }),
  common.extend({ type: z.literal("http"), base_url: z.string(), auth: authView.nullable() }),
]);
export type ConnectionView = z.output<typeof connectionView>;

export const connectionTestRequest = z.strictObject({
  to: z.string().describe("An email address, a phone number, or a path to GET."),
});

export const connectionTestView = z.object({
  sent: z.boolean().describe("Whether the mail server, the provider or the API took it."),
  message_id: z.string().nullable(),
  error: z.object({ code: z.string(), message: z.string() }).nullable(),
});
export type ConnectionTestView = z.output<typeof connectionTestView>;

export const authorizationView = z.object({ url: z.string().describe("Where to send the admin's browser.") });

export const grantRequest = z.strictObject({
  query: z.string().max(LIMITS.secretCharacters).describe("The query with which the browser came back."),
});

/** The page to which an authorization server sends the admin back. */
export const REDIRECT_PATH = "/settings/connections";
