import { isObject } from "../../core/json.ts";
import { type BirdSettings, birdUrlOf } from "../../core/resources/connection.ts";
import { UNKNOWN_LIMIT } from "../../core/steps/action.ts";
import type { Provider } from "./provider.ts";

export const bird: Provider<BirdSettings> = {
  name: "Bird",
  unknownLimit: UNKNOWN_LIMIT.withKey,
  idField: "id",
  // Bird's own clients do not repeat a request that got "501 Not Implemented".
  isRetryable: (status) => (status === 501 ? false : undefined),
  readError(body) {
    const { code, message, details } = isObject(body.error) ? body.error : body;
    const fields = (Array.isArray(details) ? details : []).filter(isObject);
    return { code, message: [message, ...fields.map((field) => `(${field.param}: ${field.message})`)].join(" ") };
  },
  request({ to, from, text, idempotency_key }, { settings, credentials }) {
    const apiKey = credentials?.password ?? "";
    return {
      method: "POST",
      url: `${settings.base_url ?? birdUrlOf(apiKey)}/v1/sms/messages`,
      headers: {
        authorization: `Bearer ${apiKey}`,
        "content-type": "application/json",
        "idempotency-key": idempotency_key,
      },
      json: { to, from: from ?? settings.from, text, category: "transactional" },
    };
  },
};
