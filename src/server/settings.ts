export const LOG_LEVELS = ["debug", "info", "warn", "error", "silent"] as const;

export interface ServerSettings {
  /** 0 takes any free port. */
  port: number;
  host: string;
  dataDir: string;
  /** Each as HOST or HOST:PORT. */
  allowHosts: string[];
  retentionMs: number;
  logLevel: (typeof LOG_LEVELS)[number];
  demo: boolean;
  /** If missing, the key in the data directory is used, and written first if there is none. */
  apiKey?: string | undefined;
}
