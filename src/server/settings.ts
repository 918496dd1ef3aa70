import type { ProviderSettings } from "../access/identity-provider.ts";
export const LOG_LEVELS = ["debug", "info", "warn", "error", "silent"] as const;
/** Of the API key and the secret key. Nothing limits guesses at either. */
export const SHORTEST_KEY = 32;

export interface ServerSettings {
  /** 0 takes any free port. */
  port: number;
  host: string;
  dataDir: string;
  /** If given, PostgreSQL holds everything, and the data directory only this node's keys and address. */
  databaseUrl?: string | undefined;
  /** Each as HOST or HOST:PORT. */
  allowHosts: string[];
  /** HTTPS_PROXY and its like, for the requests of actions. The server does not read its environment itself. */
  proxyVariables?: Record<string, string | undefined> | undefined;
  retentionMs: number;
  logLevel: (typeof LOG_LEVELS)[number];
  demo: boolean;
  /** The origin at which people reach the server, if that is a proxy's. */
  publicUrl?: string | undefined;
  /** The addresses and ranges whose X-Forwarded headers are believed. */
  trustedProxies?: string[] | undefined;
  /** If missing, the key in the data directory is used, and written first if there is none. */
  apiKey?: string | undefined;
  /** Encrypts secrets. If missing, the key in the data directory is used, and written first if there is none. */
  secretKey?: string | undefined;
  /** The key before `secretKey`, while that is being changed. */
  oldSecretKey?: string | undefined;
  /** The identity provider, for single sign-on. */
  oidc?: ProviderSettings | undefined;
  arePasswordsOff?: boolean | undefined;
  /** Deletes the secrets and connections that the key cannot decrypt, where the start would otherwise be refused. */
  forgetSecrets?: boolean | undefined;
}
