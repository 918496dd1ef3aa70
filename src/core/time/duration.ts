import { InvalidValue } from "../problem.ts";
import { plural, quote } from "../wording.ts";
import { DAY, HOUR, MINUTE, SECOND, WEEK } from "./units.ts";

const UNITS = new Map(
  Object.entries({
    "ms msec msecs millisecond milliseconds": 1,
    "s sec secs second seconds": SECOND,
    "m min mins minute minutes": MINUTE,
    "h hr hrs hour hours": HOUR,
    "d day days": DAY,
    "w week weeks": WEEK,
  }).flatMap(([names, ms]) => names.split(" ").map((name): [string, number] => [name, ms])),
);

const LONGEST_TEXT = 200;
// Keeps every sum of an instant and a duration inside what a date can hold.
const LONGEST_MS = 1000 * 366 * DAY;
const DECIMALS = 18;

const PART = /\s*(\d+(?:\.\d+)?|\.\d+)\s*([a-z]+)/giy;
const ISO_NUMBER = String.raw`(\d+(?:[.,]\d+)?)`;
const ISO = new RegExp(
  `^P(?!$)(?:${ISO_NUMBER}W)?(?:${ISO_NUMBER}D)?(?:T(?!$)(?:${ISO_NUMBER}H)?(?:${ISO_NUMBER}M)?(?:${ISO_NUMBER}S)?)?$`,
  "i",
);
const ISO_UNITS = [WEEK, DAY, HOUR, MINUTE, SECOND];

type Part = [amount: string, unitMs: number];

/** Reads elapsed time as milliseconds, rounded up. */
export function parseDuration(value: unknown): number {
  const ms = parseSignedDuration(value);
  if (String(value).includes("-")) throw invalid(value, "It cannot be negative.");
  return ms;
}

export function parseSignedDuration(value: unknown): number {
  if (typeof value !== "string" || value.length > LONGEST_TEXT) throw invalid(value, adviceFor(value));
  const text = value.trim();
  const unsigned = text.replace(/^[+-]\s*/, "");
  const parts = isoParts(unsigned) ?? wordParts(unsigned);
  if (parts === undefined) throw invalid(value, adviceFor(unsigned));
  const ms = sumRoundedUp(parts);
  if (ms > LONGEST_MS) throw invalid(value, "It is longer than 1,000 years.");
  return text.startsWith("-") ? 0 - ms : ms;
}

function isoParts(text: string): Part[] | undefined {
  const match = ISO.exec(text);
  return match ? ISO_UNITS.map((unitMs, index) => [(match[index + 1] ?? "0").replace(",", "."), unitMs]) : undefined;
}

function wordParts(text: string): Part[] | undefined {
  const parts: Part[] = [];
  let consumed = 0;
  for (const [whole, amount = "", unit = ""] of text.matchAll(PART)) {
    const unitMs = UNITS.get(unit.toLowerCase());
    if (unitMs === undefined || unit === "M") return undefined;
    parts.push([amount, unitMs]);
    consumed += whole.length;
  }
  return parts.length > 0 && consumed === text.length ? parts : undefined;
}

/** Sums in decimal, because in floating point 1.1 hours lies just above a whole millisecond. */
function sumRoundedUp(parts: Part[]): number {
  const scale = 10n ** BigInt(DECIMALS);
  let sum = 0n;
  for (const [amount, unitMs] of parts) {
    const [whole = "", fraction = ""] = amount.split(".");
    sum += BigInt(whole + fraction.padEnd(DECIMALS, "0").slice(0, DECIMALS)) * BigInt(unitMs);
  }
  return Number((sum + scale - 1n) / scale);
}

function adviceFor(value: unknown): string {
  const text = typeof value === "string" || typeof value === "number" ? String(value).slice(0, LONGEST_TEXT) : "";
  if (/^\d+(\.\d+)?$/.test(text)) return `Add a unit, as in "${text}s", "${text}m" or "${text}h".`;
  if (/\d\s*(mo|mos|months?|y|yrs?|years?)(?![a-z])|^P[^T]*[YM]/i.test(text)) {
    return 'Months and years differ in length. Use days or weeks, as in "30d".';
  }
  if (/\d\s*M(?![a-zA-Z])/.test(text)) return 'A capital M could mean months or minutes. Write "m" for minutes.';
  if (/\d,\d/.test(text)) return 'Write decimals with a point, as in "1.5h".';
  return 'Write an amount and a unit (ms, s, m, h, d or w), as in "90s", "1h30m" or "2 days".';
}

function invalid(value: unknown, advice: string): InvalidValue {
  return new InvalidValue("invalid_duration", `${quote(value)} is not a valid duration. ${advice}`);
}

const WRITTEN_UNITS = [
  { ms: DAY, symbol: "d", word: "day" },
  { ms: HOUR, symbol: "h", word: "hour" },
  { ms: MINUTE, symbol: "m", word: "minute" },
  { ms: SECOND, symbol: "s", word: "second" },
  { ms: 1, symbol: "ms", word: "millisecond" },
];
type WrittenUnit = (typeof WRITTEN_UNITS)[number];

function writeParts(ms: number, write: (amount: number, unit: WrittenUnit) => string): string[] {
  let rest = Math.abs(Math.round(ms));
  return WRITTEN_UNITS.flatMap((unit) => {
    const amount = Math.floor(rest / unit.ms);
    rest -= amount * unit.ms;
    return amount > 0 ? [write(amount, unit)] : [];
  });
}

/** As in "1h30m". `parseSignedDuration` reads it back. */
export function formatDuration(ms: number): string {
  return (ms < 0 ? "-" : "") + (writeParts(ms, (amount, unit) => amount + unit.symbol).join("") || "0s");
}

/** As in "1 hour 30 minutes", cut to the largest `mostUnits` units. */
export function durationInWords(ms: number, mostUnits: number = WRITTEN_UNITS.length): string {
  const words = writeParts(ms, (amount, unit) => plural(amount, unit.word));
  return words.slice(0, mostUnits).join(" ") || "0 seconds";
}
