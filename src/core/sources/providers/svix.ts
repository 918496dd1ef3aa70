import type { Provider } from "../provider.ts";
import { standardIdOf, standardWebhooks } from "../schemes.ts";
import { fieldsOf, firstText, instantOf } from "../values.ts";

/** Svix delivers for many products, which choose their own bodies. These defaults are the standard's advice. */
export const svix: Provider = {
  label: "Svix",
  secretHint: "The endpoint's signing secret, which starts with whsec_.",
  scheme: standardWebhooks,
  event: (body, post) => ({
    name: firstText(body.type, body.event_type, body.eventType, body.event),
    id: standardIdOf(post),
    key: firstText(fieldsOf(body.data).id),
    occurredAt: instantOf(body.timestamp ?? body.created_at),
    data: body.data ?? body,
  }),
};
