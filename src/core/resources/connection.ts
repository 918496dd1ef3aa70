/** For each type of connection, the type of step that sends through it. */
export const STEP_TYPE_OF = { smtp: "email", twilio: "sms", bird: "sms" } as const;

export type ConnectionType = keyof typeof STEP_TYPE_OF;

export type SmtpSettings = { type: "smtp"; url: string; from: string; tls: "required" | "optional" | null };
export type TwilioSettings = {
  type: "twilio";
  account_sid: string;
  api_key_sid: string | null;
  from: string;
  base_url: string | null;
};
export type BirdSettings = { type: "bird"; from: string; base_url: string | null };

/** The part of a connection that may be shown. */
export type ConnectionSettings = SmtpSettings | TwilioSettings | BirdSettings;

/** The sealed part. A token or an API key is a password with no user. */
export interface Credentials {
  username?: string | undefined;
  password: string;
}

export interface Connection<Settings = ConnectionSettings> {
  settings: Settings;
  credentials: Credentials | undefined;
}

/** A Bird key starts with its region, as in bk_eu1_, and works only at that region's host. */
export function birdUrlOf(apiKey: string): string | undefined {
  const region = /^bk_([a-z]+\d+)_/.exec(apiKey)?.[1];
  return region && `https://${region}.platform.bird.com`;
}
