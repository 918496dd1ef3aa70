import { unescape as percentDecode } from "node:querystring";
import { z } from "zod";
import { CONNECTION_REQUESTS } from "../contract/connections.ts";
import { isObject } from "../core/json.ts";
import { refuseAt } from "../core/problem.ts";
import { choice } from "../core/schema/fields.ts";
import { validOrThrow } from "../core/schema/validate.ts";
import type { ConnectionChange } from "../engine/connections.ts";

const typed = z.looseObject({ type: choice(["smtp", "twilio", "bird"]) });

/** Splits a request into what may be shown and what is sealed. */
export function readConnectionChange(body: unknown): ConnectionChange {
  const { type } = validOrThrow(typed, isObject(body) ? body : {});
  if (type === "smtp") return readSmtp(validOrThrow(CONNECTION_REQUESTS.smtp, body));
  if (type === "twilio") {
    const {
      account_sid,
      api_key_sid = null,
      auth_token,
      from,
      base_url = null,
    } = validOrThrow(CONNECTION_REQUESTS.twilio, body);
    return {
      settings: { type, account_sid, api_key_sid, from, base_url },
      credentials: auth_token === undefined ? undefined : { password: auth_token },
    };
  }
  const { api_key, from, base_url = null } = validOrThrow(CONNECTION_REQUESTS.bird, body);
  return { settings: { type, from, base_url }, credentials: api_key === undefined ? undefined : { password: api_key } };
}

function readSmtp(given: z.output<typeof CONNECTION_REQUESTS.smtp>): ConnectionChange {
  const { type, url, from, tls = null } = given;
  const settings = { type, url: `${url.protocol}//${url.host}`, from, tls };
  const { username = percentDecode(url.username) || undefined, password = percentDecode(url.password) || undefined } =
    given;
  if (password) return { settings, credentials: username === null ? missing("username") : { username, password } };
  if (username) return missing("password");
  return { settings, credentials: username === null || password === null ? null : undefined };
}

function missing(name: string): never {
  return refuseAt([name], "invalid_field", `A user and a password go together. Add "${name}".`);
}
