import { basicLogin } from "../../core/basic-login.ts";
import type { TwilioSettings } from "../../core/resources/connection.ts";
import { UNKNOWN_LIMIT } from "../../core/steps/action.ts";
import type { Provider } from "./provider.ts";

const MESSAGING_SERVICE = /^MG[\da-f]{32}$/i;

/** Its Messages resource takes no idempotency key, so an attempt whose answer is lost can be sent twice. */
export const twilio: Provider<TwilioSettings> = {
  name: "Twilio",
  unknownLimit: UNKNOWN_LIMIT.withoutKey,
  // A 503 turns a request away. Any other fault may have come after the message was queued.
  mayHaveSent: (status) => status >= 500 && status !== 503,
  idField: "sid",
  readError: ({ code, message }) => ({ code, message }),
  request({ to, from, text }, { settings, credentials }) {
    const sender = from ?? settings.from;
    const user = settings.api_key_sid ?? settings.account_sid;
    const senderField = MESSAGING_SERVICE.test(sender) ? "MessagingServiceSid" : "From";
    return {
      method: "POST",
      url: `${settings.base_url ?? "https://api.twilio.com"}/2010-04-01/Accounts/${settings.account_sid}/Messages.json`,
      headers: {
        authorization: `Basic ${basicLogin(user, credentials?.password ?? "")}`,
        "content-type": "application/x-www-form-urlencoded",
      },
      body: new URLSearchParams({ To: to, [senderField]: sender, Body: text }).toString(),
    };
  },
};
