// Sums and rounding go by the decimal that a number is written as. As a double, 1.005 lies just below the half.
import Big from "big.js";
import { type ExactNumber, readNumber } from "../exact-number.ts";
import { InvalidValue } from "../problem.ts";
import type { Meter } from "./meter.ts";
import { decimalOf, isRounded, MOST_DIGITS, type Numeric } from "./numbers.ts";
import { notFinite } from "./values.ts";

export function toDecimal(value: Numeric): Big {
  if (typeof value === "number") {
    if (!Number.isFinite(value)) throw notFinite(value);
    return new Big(String(value));
  }
  const decimal = new Big(decimalOf(value));
  if (decimal.c.length <= MOST_DIGITS && decimal.e >= -MOST_DIGITS && Number.isFinite(Number(value))) return decimal;
  throw new InvalidValue("expression_failed", "The number is too large or has too many digits to calculate with.");
}

/** An integer if `isInteger` and it fits one, so that a result divides as its operands would have. */
export function fromDecimal(decimal: Big, isInteger: boolean): number | bigint | ExactNumber {
  const text = decimal.toFixed();
  const integer = isInteger ? BigInt(text) : undefined;
  return integer !== undefined && integer === BigInt.asIntN(64, integer) ? integer : readNumber(text);
}

export function sum(numbers: Numeric[], meter: Meter): Numeric {
  let total = new Big(0);
  for (const number of numbers) {
    const decimal = toDecimal(number);
    meter.spendOnText(Math.max(Math.abs(total.e - decimal.e), total.c.length, decimal.c.length));
    total = total.plus(decimal);
  }
  // The last digits of a sum of thirds mean nothing, so they are not kept as if they were exact.
  if (numbers.some(isRounded)) return total.toNumber();
  return fromDecimal(
    total,
    numbers.every((number) => typeof number === "bigint"),
  );
}
