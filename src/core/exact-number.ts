/**
 * A number that a double would round, such as a 19-digit id or a long decimal, as JSON wrote it.
 * Every other number is a plain `number`.
 */
export class ExactNumber {
  /** Rises whenever `JSON.stringify` meets one, which spares `stringifyJson` a search of every value. */
  static timesQuoted = 0;

  readonly text: string;

  constructor(text: string) {
    if (!NUMBER.test(text)) throw new TypeError("An exact number is written as in JSON, as in 12 or -0.5.");
    this.text = text;
  }

  /** Whether it is written with digits alone, as ids are. */
  get isInteger(): boolean {
    return !/[.e]/i.test(this.text);
  }

  toString(): string {
    return this.text;
  }

  /** `JSON.stringify` can only keep the digits as text. */
  toJSON(): string {
    ExactNumber.timesQuoted++;
    return this.text;
  }
}

const NUMBER = /^(-?)(0|[1-9]\d*)(?:\.(\d+))?(?:e([+-]?\d+))?$/i;

/** Reads a number as JSON writes it. */
export function readNumber(text: string): number | ExactNumber {
  const double = Number(text);
  const isKept = /[.e]/i.test(text)
    ? Number.isFinite(double) && compareDecimals(text, String(double)) === 0
    : Number.isSafeInteger(double);
  return isKept ? double : new ExactNumber(text);
}

/** People and YAML also write +1.5, 01.5, .5 and 5. */
export function asInJson(number: string): string {
  return number.replace(/^\+?(-?)0*(\d*)/, (_start, minus, whole) => minus + (whole || "0")).replace(/\.(?!\d)/, "");
}

/** Negative, zero or positive, as for sorting. Both are written as in JSON, and may be of any length. */
export function compareDecimals(one: string, other: string): number {
  const [a, b] = [scientific(one), scientific(other)];
  if (a.sign !== b.sign || a.sign === 0) return a.sign - b.sign;
  if (a.exponent !== b.exponent) return a.exponent < b.exponent ? -a.sign : a.sign;
  return a.digits === b.digits ? 0 : a.digits < b.digits ? -a.sign : a.sign;
}

/** The number as sign × 0.digits × 10^exponent, with no zero at either end of the digits. */
function scientific(text: string): { sign: number; digits: string; exponent: number } {
  const [, minus, whole = "", fraction = "", exponent = "0"] = NUMBER.exec(text) ?? [];
  const all = whole + fraction;
  const start = all.search(/[1-9]/);
  if (start < 0) return { sign: 0, digits: "", exponent: 0 };
  let end = all.length;
  while (all[end - 1] === "0") end--;
  return { sign: minus ? -1 : 1, digits: all.slice(start, end), exponent: Number(exponent) + whole.length - start };
}
