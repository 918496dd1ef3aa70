import type { DefaultEvent, Provider } from "../provider.ts";
import { bodyHmac } from "../schemes.ts";
import { firstText, instantOf } from "../values.ts";

export const shopify: Provider = {
  label: "Shopify",
  secretHint: "The app's client secret, or the key that the shop's Webhooks page shows.",
  // Shopify's newer deliveries have the same headers without "X-".
  scheme: bodyHmac("X-Shopify-Hmac-Sha256", "Shopify-Hmac-Sha256"),
  event(body, { headers }): DefaultEvent {
    const header = (name: string): string | undefined => headers[`x-shopify-${name}`] ?? headers[`shopify-${name}`];
    return {
      name: header("topic"),
      // One action in a shop has one event id for all of its topics, so that would drop all but the first.
      id: header("webhook-id"),
      key: firstText(body.id, header("resource-id")),
      occurredAt: instantOf(header("triggered-at")),
      data: body,
    };
  },
};
