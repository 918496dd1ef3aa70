import type { Instant } from "../core/time/units.ts";

const BASE = 32;
const TIME_DIGITS = 10;
const RANDOM_DIGITS = 7;

/** It starts with the time, so that new rows lie together in an index. 70 random bits follow. */
export function newId(prefix: string, now: Instant, random: () => number): string {
  const digits = (value: number, length: number): string => Math.floor(value).toString(BASE).padStart(length, "0");
  const randomDigits = (): string => digits(random() * BASE ** RANDOM_DIGITS, RANDOM_DIGITS);
  return `${prefix}_${digits(now, TIME_DIGITS)}${randomDigits()}${randomDigits()}`;
}
