import { unescape as percentDecode } from "node:querystring";
import { z } from "zod";
import { AUTH_REQUESTS, CONNECTION_REQUESTS } from "../contract/connections.ts";
import type { Throttle } from "../core/automation/settings.ts";
import type { JsonObject } from "../core/json.ts";
import { isObject } from "../core/json.ts";
import { refuseAt } from "../core/problem.ts";
import type { AuthSettings, Credentials, OAuthSettings } from "../core/resources/connection.ts";
import { choice } from "../core/schema/fields.ts";
import { validOrThrow } from "../core/schema/validate.ts";
import type { ConnectionChange } from "../engine/connections/changes.ts";

type Given<Type extends keyof typeof CONNECTION_REQUESTS> = z.output<(typeof CONNECTION_REQUESTS)[Type]>;

const typed = z.looseObject({ type: choice(["smtp", "twilio", "bird", "http"]) });
const typedAuth = z.looseObject({
  auth: z.looseObject({ type: choice(["bearer", "basic", "header", "oauth2"]) }).nullish(),
});

/** Splits a request into what may be shown and what is sealed. */
export function readConnectionChange(body: unknown): ConnectionChange {
  return { ...readByType(body), omitsAuth: (body as JsonObject).auth === undefined };
}

function readByType(body: unknown): ConnectionChange {
  const { type } = validOrThrow(typed, isObject(body) ? body : {});
  if (type === "smtp") return readSmtp(validOrThrow(CONNECTION_REQUESTS.smtp, body));
  if (type === "http") {
    // With the one schema of its type, a problem names its field.
    const { auth } = validOrThrow(typedAuth, body);
    return readHttp(
      validOrThrow(
        auth ? CONNECTION_REQUESTS.http.extend({ auth: AUTH_REQUESTS[auth.type] }) : CONNECTION_REQUESTS.http,
        body,
      ),
    );
  }
  if (type === "twilio") {
    const given = validOrThrow(CONNECTION_REQUESTS.twilio, body);
    const { account_sid, api_key_sid = null, auth_token, from, base_url = null } = given;
    return {
      settings: { type, account_sid, api_key_sid, from, base_url, ...limitsIn(given) },
      credentials: asPassword(auth_token),
    };
  }
  const given = validOrThrow(CONNECTION_REQUESTS.bird, body);
  const { api_key, from, base_url = null } = given;
  return { settings: { type, from, base_url, ...limitsIn(given) }, credentials: asPassword(api_key) };
}

function readSmtp(given: Given<"smtp">): ConnectionChange {
  const { type, url, from, tls = null, auth } = given;
  const settings = { type, url: `${url.protocol}//${url.host}`, from, tls, ...limitsIn(given) };
  const { username = percentDecode(url.username) || undefined, password = percentDecode(url.password) || undefined } =
    given;
  if (auth && password)
    refuseAt(["password"], "invalid_field", 'With "auth" there is no password. Remove one of the two.');
  if (auth)
    return { settings: { ...settings, auth: readOAuth(auth) }, credentials: asPassword(auth.client_secret), username };
  if (password) return { settings, credentials: username === null ? missing("username") : { username, password } };
  if (username) return missing("password");
  return { settings, credentials: username === null || password === null ? null : undefined };
}

function readHttp(given: Given<"http">): ConnectionChange {
  const { type, base_url, auth } = given;
  const change = (shown: AuthSettings | null, credentials: ConnectionChange["credentials"]): ConnectionChange => ({
    settings: { type, base_url, auth: shown, ...limitsIn(given) },
    credentials,
  });
  if (!auth) return change(null, null);
  if (auth.type === "oauth2") return change(readOAuth(auth), asPassword(auth.client_secret));
  if (auth.type === "header") return change({ type: auth.type, name: auth.name }, asPassword(auth.value));
  if (auth.type === "bearer") return change({ type: auth.type }, asPassword(auth.token?.replace(/^Bearer +/i, "")));
  const { username, password } = auth;
  return change(
    { type: auth.type },
    (username ?? password) === undefined ? undefined : { username, password: password ?? "" },
  );
}

function readOAuth({
  type,
  token_url,
  authorize_url = null,
  client_id,
  scope,
  audience,
}: z.output<typeof AUTH_REQUESTS.oauth2>): OAuthSettings {
  return {
    type,
    token_url,
    authorize_url,
    client_id,
    scope: scope?.trim() || null,
    audience: audience?.trim() || null,
  };
}

function limitsIn({ concurrency = null, rate }: Pick<Given<"http">, "concurrency" | "rate">): Throttle {
  return { concurrency, rate: rate ? { limit: rate.limit, perMs: rate.per } : null };
}

function asPassword(password: string | undefined): Credentials | undefined {
  return password === undefined ? undefined : { password };
}

function missing(name: string): never {
  return refuseAt([name], "invalid_field", `A user and a password go together. Add "${name}".`);
}
