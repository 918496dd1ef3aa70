import type { DefaultEvent, Provider } from "../provider.ts";
import { timedHmac } from "../schemes.ts";
import { fieldsOf, firstText, instantOf } from "../values.ts";

export const stripe: Provider = {
  label: "Stripe",
  secretHint: "The endpoint's signing secret, which starts with whsec_.",
  scheme: timedHmac("Stripe-Signature"),
  event(body): DefaultEvent {
    // A thin event has no object, only a reference to one.
    const object = fieldsOf(body.data).object ?? body.related_object;
    return {
      name: firstText(body.type),
      id: firstText(body.id),
      key: firstText(fieldsOf(object).id),
      occurredAt: instantOf(body.created),
      data: object ?? body,
    };
  },
};
