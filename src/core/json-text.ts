// Reads and writes JSON without rounding a number. Whatever can hold users' data goes through this pair.
import { ExactNumber, readNumber } from "./exact-number.ts";
import type { Json } from "./json.ts";

// V8 skips ahead in a text only for a pattern that is written out. With {15}, the search takes as long as the parsing.
const MANY_DIGITS = new RegExp(`\\d${"[\\d.]".repeat(15)}`);
const LONG_EXPONENT = /\d[eE][+-]?\d{3,}(?![\w"-])/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.e+-]*/gi;

type Container = Record<string, unknown>;

/** As `JSON.parse`, but a number that a double would round becomes an `ExactNumber`. */
export function parseJson<Value = Json>(text: string): Value {
  const value = JSON.parse(text);
  if (!mayRound(text)) return value;
  const quoted = text.replace(STRING_OR_NUMBER, (token) => (wouldRound(token) ? `"${token}"` : token));
  return quoted.length === text.length ? value : (withExactNumbers(value, JSON.parse(quoted)) as Value);
}

/** A value that has been written already, and can be passed on without being read. */
export class JsonText<Value> {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  parse(): Value {
    return parseJson<Value>(this.text);
  }
}

/** A double keeps any 15 digits, unless the exponent has three. */
function mayRound(text: string): boolean {
  return MANY_DIGITS.test(text) || LONG_EXPONENT.test(text);
}

function wouldRound(token: string): boolean {
  return token[0] !== '"' && mayRound(token) && readNumber(token) instanceof ExactNumber;
}

/** The two differ only where one has a rounded number and the other its text. Depth is not checked yet, so no recursion. */
function withExactNumbers(rounded: unknown, quoted: unknown): unknown {
  const root = { value: rounded };
  const pending: [Container, Container][] = [[root, { value: quoted }]];
  for (const [target, source] of pending) {
    for (const key of Object.keys(target)) {
      const [item, twin] = [target[key], source[key]];
      if (typeof item !== typeof twin) target[key] = new ExactNumber(twin as string);
      else if (typeof item === "object" && item !== null) pending.push([item as Container, twin as Container]);
    }
  }
  return root.value;
}

/** As `JSON.stringify`, but an `ExactNumber` or a bigint is written as the number that it is. */
export function stringifyJson(value: unknown, indent?: number): string {
  const before = ExactNumber.timesQuoted;
  try {
    const text = JSON.stringify(value, undefined, indent);
    if (ExactNumber.timesQuoted === before) return text;
  } catch {
    // It refuses a bigint. Any other fault is met again below.
  }
  return stringifyExactly(value, indent);
}

/** Writes a zero for each exact number, and then puts the digits in, counting the numbers to tell which is which. */
function stringifyExactly(value: unknown, indent: number | undefined): string {
  const digits: (string | undefined)[] = [];
  function standIn(this: Container, key: string, item: unknown): unknown {
    const isExact = typeof item === "bigint" || this[key] instanceof ExactNumber;
    if (isExact || Number.isFinite(item)) digits.push(isExact ? String(item) : undefined);
    return isExact ? 0 : item;
  }
  let index = 0;
  return JSON.stringify(value, standIn, indent).replace(STRING_OR_NUMBER, (token) =>
    token[0] === '"' ? token : (digits[index++] ?? token),
  );
}
