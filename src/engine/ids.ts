import type { Instant } from "../core/time/units.ts";

const DIGITS = "0123456789abcdefghijklmnopqrstuv";
const BASE = DIGITS.length;
const TIME_DIGITS = 10;
const RANDOM_DIGITS = 7;

/** It starts with the time, so that new rows lie together in an index. 70 random bits follow. */
export function newId(prefix: string, now: Instant, random: () => number): string {
  const randomDigits = (): string => digits(random() * BASE ** RANDOM_DIGITS, RANDOM_DIGITS);
  return `${prefix}_${digits(now, TIME_DIGITS)}${randomDigits()}${randomDigits()}`;
}

/** `toString` is slow for a number of more than 31 bits. */
function digits(value: number, length: number): string {
  let text = "";
  for (let rest = Math.floor(value); text.length < length; rest = Math.floor(rest / BASE))
    text = DIGITS[rest % BASE] + text;
  return text;
}
