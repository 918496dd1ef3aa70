// Which stored credentials and tokens a changed connection keeps. None may come to go to another server, since
// whoever changes it could then read them back.

import { isDeepStrictEqual } from "node:util";
import { refuseAt } from "../../core/problem.ts";
import type {
  AuthSettings,
  Connection,
  ConnectionSettings,
  Credentials,
  OAuthSettings,
} from "../../core/resources/connection.ts";
import { birdUrlOf, oauthOf } from "../../core/resources/connection.ts";

export interface ConnectionChange {
  settings: ConnectionSettings;
  /** Null removes the stored ones, and undefined keeps them. With a password alone, the user stays. */
  credentials: Credentials | null | undefined;
  /** For SMTP with OAuth, where it does not come with a password. */
  username?: string | null | undefined;
  /** It has neither `auth` nor a null for it. */
  omitsAuth?: boolean;
}

const PASSWORD_FIELDS = { smtp: "password", twilio: "auth_token", bird: "api_key" };
const AUTH_FIELDS = { bearer: "token", basic: "password", header: "value", oauth2: "client_secret" };

export function credentialsAfter(before: Connection | undefined, change: ConnectionChange): Credentials | undefined {
  const { settings, credentials, username } = change;
  if (change.omitsAuth && before?.settings.type === settings.type && authOf(before.settings))
    refuseAt(
      ["auth"],
      "invalid_field",
      'Give "auth" again, which may leave out its secret, or remove it with "auth": null.',
    );
  if (credentials === null) return undefined;
  const oauth = oauthOf(settings);
  const isSameKind = before !== undefined && kindOf(before.settings) === kindOf(settings);
  const isSameServer = isSameKind && serverOf(before.settings) === serverOf(settings);
  const stored = isSameKind ? before.credentials : undefined;
  if (oauth) {
    const isSameIssuer = isSameKind && issuerOf(oauthOf(before.settings) as OAuthSettings) === issuerOf(oauth);
    if (!credentials && isSameIssuer && stored?.password && !isSameServer) refuseNewServer(settings);
    if (!credentials && !isSameKind && oauth.authorize_url === null) missing(settings);
    const password = credentials?.password ?? (isSameIssuer ? stored?.password : undefined) ?? "";
    const user = username === undefined ? stored?.username : (username ?? undefined);
    return password === "" && user === undefined ? undefined : { username: user, password };
  }
  if (!credentials && stored && !isSameServer) refuseNewServer(settings);
  const after = credentials
    ? {
        username: credentials.username ?? (isSameServer ? stored?.username : undefined),
        password: credentials.password,
      }
    : stored;
  assertComplete(settings, after);
  return after;
}

export function keepsGrant(before: ConnectionSettings, after: ConnectionSettings): boolean {
  return serverOf(before) === serverOf(after) && isDeepStrictEqual(oauthOf(before), oauthOf(after));
}

function kindOf(settings: ConnectionSettings): string {
  return `${settings.type} ${authOf(settings)?.type}`;
}

function authOf(settings: ConnectionSettings): AuthSettings | undefined {
  return ("auth" in settings && settings.auth) || undefined;
}

function issuerOf({ token_url, authorize_url }: OAuthSettings): string {
  return `${token_url} ${authorize_url}`;
}

function serverOf(settings: ConnectionSettings): string | null {
  if (settings.type === "http") return new URL(settings.base_url).origin;
  return settings.type === "smtp" ? settings.url : settings.base_url;
}

function assertComplete(settings: ConnectionSettings, credentials: Credentials | undefined): void {
  const needsUser = settings.type === "smtp" || authOf(settings)?.type === "basic";
  if (credentials === undefined && settings.type !== "smtp") missing(settings);
  if (credentials && needsUser && credentials.username === undefined)
    missing(settings, settings.type === "smtp" ? ["username"] : ["auth", "username"]);
  if (settings.type === "bird" && settings.base_url === null && birdUrlOf(credentials?.password ?? "") === undefined) {
    const message = 'A Bird key starts with its region, as in "bk_eu1_". Check the key, or give "base_url".';
    refuseAt(["api_key"], "invalid_field", message);
  }
}

function passwordPath(settings: ConnectionSettings): string[] {
  const auth = authOf(settings);
  return auth ? ["auth", AUTH_FIELDS[auth.type]] : [PASSWORD_FIELDS[settings.type as keyof typeof PASSWORD_FIELDS]];
}

function missing(settings: ConnectionSettings, path = passwordPath(settings)): never {
  return refuseAt(path, "invalid_field", `The field "${path.at(-1)}" is missing. Add it.`);
}

function refuseNewServer(settings: ConnectionSettings): never {
  const orRemove =
    settings.type === "smtp" && !settings.auth ? ', or remove them (in the API, with "username": null)' : "";
  const message = `Stored credentials are not sent to another address or port. Enter them again${orRemove}.`;
  return refuseAt(passwordPath(settings), "invalid_field", message);
}
