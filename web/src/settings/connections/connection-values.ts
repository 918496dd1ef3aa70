// A connection as the text of a form's fields, and back. A nested field has its path for a name, as its problems do.
import type { ConnectionRequest, ConnectionView } from "../../../../src/contract/connections.ts";
import type { JsonObject } from "../../../../src/core/json.ts";
import { isObject, mapValues } from "../../../../src/core/json.ts";

const BLANK = {
  name: "",
  type: "smtp",
  from: "",
  url: "",
  username: "",
  password: "",
  tls: "",
  account_sid: "",
  api_key_sid: "",
  auth_token: "",
  api_key: "",
  base_url: "",
  concurrency: "",
  "rate.limit": "",
  "rate.per": "",
  "auth.type": "",
  "auth.token": "",
  "auth.username": "",
  "auth.password": "",
  "auth.name": "",
  "auth.value": "",
  "auth.token_url": "",
  "auth.authorize_url": "",
  "auth.client_id": "",
  "auth.client_secret": "",
  "auth.scope": "",
  "auth.audience": "",
};
export type Name = keyof typeof BLANK;
export type Values = Record<Name, string>;
export type Kind = ConnectionView["type"];

const FIELDS: Record<Kind, Name[]> = {
  smtp: ["from", "url", "username", "password", "tls"],
  twilio: ["from", "account_sid", "api_key_sid", "auth_token", "base_url"],
  bird: ["from", "api_key", "base_url"],
  http: ["base_url"],
};
const AUTH_FIELDS: Record<string, Name[]> = {
  bearer: ["auth.type", "auth.token"],
  basic: ["auth.type", "auth.username", "auth.password"],
  header: ["auth.type", "auth.name", "auth.value"],
  oauth2: [
    "auth.type",
    "auth.token_url",
    "auth.authorize_url",
    "auth.client_id",
    "auth.client_secret",
    "auth.scope",
    "auth.audience",
  ],
};

export function valuesOf(item: ConnectionView | undefined): Values {
  const read = (blank: string, name: string): string =>
    String(name.split(".").reduce((value: unknown, key) => (isObject(value) ? value[key] : undefined), item) ?? blank);
  return mapValues(BLANK, read) as Values;
}

/** Empty if the kind has no such way to sign in. */
export function authTypeOf(values: Values): string {
  const type = values["auth.type"];
  return values.type === "http" || (values.type === "smtp" && type === "oauth2") ? type : "";
}

/** What is left empty is left out, which keeps a stored credential. */
export function requestOf(values: Values, dropsLogin: boolean): ConnectionRequest {
  const authType = authTypeOf(values);
  const own = FIELDS[values.type as Kind].filter((name) => name !== "password" || authType === "");
  const request: JsonObject = values.type === "http" || values.type === "smtp" ? { auth: null } : {};
  for (const name of [
    "type",
    ...own,
    ...(AUTH_FIELDS[authType] ?? []),
    "concurrency",
    "rate.limit",
    "rate.per",
  ] as Name[]) {
    const [outer, inner] = name.split(".") as [string, string?];
    const value = values[name];
    if (value !== "") request[outer] = inner ? { ...(request[outer] as JsonObject), [inner]: value } : value;
  }
  return { ...request, ...(dropsLogin && authType === "" && { username: null, password: null }) } as ConnectionRequest;
}
