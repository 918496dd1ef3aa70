import type { DefaultEvent, Provider } from "../provider.ts";
import { standardIdOf, standardWebhooks } from "../schemes.ts";
import { fieldsOf, firstText, instantOf } from "../values.ts";

export const bird: Provider = {
  label: "Bird",
  secretHint: "The endpoint's signing secret, which starts with whsec_.",
  scheme: standardWebhooks,
  event(body, post): DefaultEvent {
    const { from, sms_id, email_id, id } = fieldsOf(body.data);
    return {
      name: firstText(body.type),
      id: standardIdOf(post),
      key: body.type === "sms.received" ? firstText(from) : firstText(sms_id, email_id, id),
      occurredAt: instantOf(body.timestamp),
      data: body.data,
    };
  },
};
