export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const WEEK = 7 * DAY;

/** Milliseconds since 1970 in UTC. */
export type Instant = number;

/** What a zone's clock shows, counted in milliseconds as if that clock were in UTC. */
export type WallTime = number;

/** From its start up to, and without, its end. */
export interface Period {
  from: Instant;
  to: Instant;
}
