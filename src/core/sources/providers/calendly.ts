import type { DefaultEvent, Provider } from "../provider.ts";
import { timedHmac } from "../schemes.ts";
import { fieldsOf, firstText, instantOf, joinedId } from "../values.ts";

export const calendly: Provider = {
  label: "Calendly",
  secretHint: "The signing_key that you gave the webhook subscription.",
  scheme: timedHmac("Calendly-Webhook-Signature"),
  event(body): DefaultEvent {
    const { uri, updated_at } = fieldsOf(body.payload);
    // An invitee can be marked as a no-show more than once, which leaves `updated_at` as it is.
    const changedAt = firstText(body.event)?.startsWith("invitee_no_show.") ? undefined : updated_at;
    return {
      name: firstText(body.event),
      // Calendly gives a post no id.
      id: joinedId(body.event, uri, changedAt ?? body.created_at),
      key: firstText(uri),
      occurredAt: instantOf(body.created_at),
      data: body.payload,
    };
  },
};
