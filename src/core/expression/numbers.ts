// How doubles, integers and exact numbers go together in expressions.
import type { Environment } from "@marcbachmann/cel-js";
import { UnsignedInt } from "@marcbachmann/cel-js/evaluator";
import { compareDecimals, ExactNumber, readNumber } from "../exact-number.ts";
import { InvalidValue } from "../problem.ts";
import type { Value } from "./values.ts";

export type Numeric = number | bigint | UnsignedInt | ExactNumber;

/** The type's name in expressions and their errors. */
export const EXACT = "exact_number";
/** Beyond this, work on whole numbers would grow faster than their length. */
export const MOST_DIGITS = 400;

const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
};
const WHOLE_ARITHMETIC: Record<string, (a: bigint, b: bigint) => bigint | undefined> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => (b !== 0n && a % b === 0n ? a / b : undefined),
  "%": (a, b) => (b !== 0n ? a % b : undefined),
};
const ORDERINGS: Record<string, (order: number) => boolean> = {
  "<": (order) => order < 0,
  "<=": (order) => order <= 0,
  ">": (order) => order > 0,
  ">=": (order) => order >= 0,
};

export function addNumbers(cel: Environment, prefix: string): void {
  cel.registerType(EXACT, { ctor: ExactNumber, fields: {} });
  addMixedArithmetic(cel);
  addExactOperators(cel);
  const add = (signature: string, handler: (value: never) => Value): void => {
    cel.registerFunction(signature, handler, { async: false });
  };
  add(`${prefix}_number(string): dyn`, readNumber);
  add(`string(${EXACT}): string`, String);
  add(`double(${EXACT}): double`, Number);
  add(`int(${EXACT}): int`, truncate);
  add(`uint(${EXACT}): uint`, (value: ExactNumber) => new UnsignedInt(truncate(value)));
}

/** Numbers from JSON are doubles and literals such as 1 are integers, which plain CEL never mixes. */
function addMixedArithmetic(cel: Environment): void {
  for (const [symbol, apply] of Object.entries(ARITHMETIC)) {
    const mixed = (a: Value, b: Value): number => apply(Number(a), Number(b));
    cel.registerOperator(`int ${symbol} double: double`, mixed);
    cel.registerOperator(`double ${symbol} int: double`, mixed);
    if (symbol === "%") cel.registerOperator("double % double: double", mixed);
  }
  cel.registerOperator("int == double", (a: bigint, b: number): boolean => compareNumbers(a, b) === 0);
}

function addExactOperators(cel: Environment): void {
  const pairsWith = (type: string): string[][] => [
    [EXACT, type],
    [type, EXACT],
  ];
  for (const [left, right] of [[EXACT, EXACT], ...["int", "uint", "double"].flatMap(pairsWith)]) {
    for (const symbol of Object.keys(ARITHMETIC)) {
      cel.registerOperator(`${left} ${symbol} ${right}: dyn`, (a: Numeric, b: Numeric) => calculate(symbol, a, b));
    }
    for (const [symbol, holds] of Object.entries(ORDERINGS)) {
      cel.registerOperator(`${left} ${symbol} ${right}`, (a: Numeric, b: Numeric) => holds(compareNumbers(a, b)));
    }
  }
  // Many systems write a long id as text in one place and as a number in another.
  for (const [left, right] of pairsWith("string")) {
    cel.registerOperator(`${left} + ${right}: string`, (a: Value, b: Value) => `${a}${b}`);
    for (const [symbol, holds] of Object.entries(ORDERINGS)) {
      cel.registerOperator(`${left} ${symbol} ${right}`, (a: Value, b: Value) => holds(compareWithText(a, b)));
    }
  }
  cel.registerOperator(`-${EXACT}: dyn`, ({ text }: ExactNumber) => readNumber(`-${text}`.replace("--", "")));
}

/** Exact if the operands and the result are whole, and otherwise as for doubles. */
function calculate(symbol: string, a: Numeric, b: Numeric): number | ExactNumber {
  const [left, right] = [wholeOf(a), wholeOf(b)];
  const whole = left === undefined || right === undefined ? undefined : WHOLE_ARITHMETIC[symbol]?.(left, right);
  return whole === undefined ? (ARITHMETIC[symbol]?.(Number(a), Number(b)) as number) : readNumber(String(whole));
}

function wholeOf(value: Numeric): bigint | undefined {
  const text = String(value);
  return text.length <= MOST_DIGITS && /^-?\d+$/.test(text) ? BigInt(text) : undefined;
}

function truncate({ text }: ExactNumber): bigint {
  const whole = /e/i.test(text) ? Math.trunc(Number(text)) : new ExactNumber(text.replace(/\..*/, ""));
  const integer = wholeOf(whole);
  if (integer !== undefined) return integer;
  throw new InvalidValue("expression_failed", "The number is too large for an integer.");
}

export function isNumeric(value: Value): value is Numeric {
  return (
    typeof value === "number" ||
    typeof value === "bigint" ||
    value instanceof ExactNumber ||
    value instanceof UnsignedInt
  );
}

/** Negative, zero or positive, as for sorting, and NaN if either is not a number. */
export function compareNumbers(a: Numeric, b: Numeric): number {
  const [left, right] = [Number(a), Number(b)];
  if (left !== right) return left - right;
  const isSmall = Math.abs(left) <= Number.MAX_SAFE_INTEGER && !(a instanceof ExactNumber || b instanceof ExactNumber);
  return isSmall || a === b || isRounded(a) || isRounded(b) ? 0 : compareDecimals(decimalOf(a), decimalOf(b));
}

/** A fraction that fills a double has lost digits already, so it equals whatever rounds to it. */
export function isRounded(value: Numeric): boolean {
  return typeof value === "number" && !Number.isInteger(value) && Number(value.toPrecision(15)) !== value;
}

/** Some programs print every double with 17 digits, and by 19.989999999999998 mean 19.99. */
export function decimalOf(value: Numeric): string {
  const [text, double] = [String(value), Number(value)];
  return text.includes(".") && text === double.toPrecision(17) ? String(double) : text;
}

function compareWithText(a: Value, b: Value): number {
  return compareNumbers(numberIn(a), numberIn(b));
}

function numberIn(value: Value): Numeric {
  if (typeof value !== "string") return value as Numeric;
  if (/^-?(0|[1-9]\d*)$/.test(value)) return readNumber(value);
  throw new InvalidValue("expression_failed", "A number cannot be compared with text that is not a whole number.");
}

/** The digits of a whole number that is too long for a double. Wherever text is expected, they stand for it. */
export function longDigitsOf(value: Value): string | undefined {
  if (value instanceof ExactNumber) return value.isInteger ? value.text : undefined;
  const isInteger = typeof value === "bigint" || value instanceof UnsignedInt;
  return isInteger && !Number.isSafeInteger(Number(value)) ? String(value) : undefined;
}
