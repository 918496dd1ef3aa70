/** For each type of connection, the type of step that sends through it. */
export const STEP_TYPE_OF = { smtp: "email", twilio: "sms", bird: "sms", http: "http" } as const;

export type ConnectionType = keyof typeof STEP_TYPE_OF;

/** Read `concurrency` with `concurrencyOf`, which knows the default. */
type Common = { concurrency?: number | null; rate?: { limit: number; perMs: number } | null };
type Messaging = Common & { from: string };

/** With an `authorize_url` a person grants access. Without one, the client's own credentials do. */
export type OAuthSettings = {
  type: "oauth2";
  token_url: string;
  authorize_url: string | null;
  client_id: string;
  scope: string | null;
  audience: string | null;
};
export type AuthSettings = { type: "bearer" } | { type: "basic" } | { type: "header"; name: string } | OAuthSettings;

export type HttpSettings = Common & { type: "http"; base_url: string; auth: AuthSettings | null };
export type SmtpSettings = Messaging & {
  type: "smtp";
  url: string;
  tls: "required" | "optional" | null;
  auth?: OAuthSettings | null;
};
export type TwilioSettings = Messaging & {
  type: "twilio";
  account_sid: string;
  api_key_sid: string | null;
  base_url: string | null;
};
export type BirdSettings = Messaging & { type: "bird"; base_url: string | null };

/** The part of a connection that may be shown. */
export type ConnectionSettings = SmtpSettings | TwilioSettings | BirdSettings | HttpSettings;

/** Microsoft 365 allows no more. */
export const DEFAULT_SMTP_CONCURRENCY = 3;

/** The sealed part. A token, an API key or a client's secret is a password with no user. */
export interface Credentials {
  username?: string | undefined;
  password: string;
}

export interface Connection<Settings = ConnectionSettings> {
  /** Tells it from every other, in any workspace. */
  id: string;
  settings: Settings;
  credentials: Credentials | undefined;
}

export function connectionId(workspaceId: number, name: string): string {
  return `${workspaceId}/${name}`;
}

/** How many attempts may be in flight through a connection at once. Null is no limit. */
export function concurrencyOf({ type, concurrency }: ConnectionSettings): number | null {
  return concurrency ?? (type === "smtp" ? DEFAULT_SMTP_CONCURRENCY : null);
}

export function oauthOf(settings: ConnectionSettings): OAuthSettings | undefined {
  return "auth" in settings && settings.auth?.type === "oauth2" ? settings.auth : undefined;
}

export function senderOf(settings: ConnectionSettings | undefined): string | undefined {
  return settings && "from" in settings ? settings.from : undefined;
}

/** A Bird key starts with its region, as in bk_eu1_, and works only at that region's host. */
export function birdUrlOf(apiKey: string): string | undefined {
  const region = /^bk_([a-z]+\d+)_/.exec(apiKey)?.[1];
  return region && `https://${region}.platform.bird.com`;
}
