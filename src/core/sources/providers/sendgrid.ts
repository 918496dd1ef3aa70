import type { Provider } from "../provider.ts";
import { firstText, instantOf } from "../values.ts";

const SIGNATURE = "X-Twilio-Email-Event-Webhook-Signature";

export const sendgrid: Provider = {
  label: "SendGrid",
  secretHint: "The Event Webhook's verification key.",
  hasPublicKey: true,
  scheme: {
    headers: [SIGNATURE],
    // Like SendGrid's own library, this sets the timestamp no limit. The events' ids make a repeat harmless.
    read: (post) => ({
      algorithm: "ecdsa-sha256",
      signatures: [post.header(SIGNATURE)],
      encoding: "base64",
      signed: { prefix: post.header("X-Twilio-Email-Event-Webhook-Timestamp") },
    }),
  },
  items: (body) => (Array.isArray(body) ? body : [body]),
  event: (item) => ({
    name: firstText(item.event),
    id: firstText(item.sg_event_id),
    // The part before the dot is the X-Message-Id that the sender of the mail was given.
    key: firstText(item.sg_message_id)?.split(".")[0],
    occurredAt: instantOf(item.timestamp),
    data: item,
  }),
};
