import type { Environment } from "@marcbachmann/cel-js";
import Big from "big.js";
import { countFor, numberFor } from "./arguments.ts";
import { fromDecimal, toDecimal } from "./decimals.ts";
import type { Meter } from "./meter.ts";
import { formatMoney, formatNumber } from "./number-format.ts";
import type { Value } from "./values.ts";

const MOST_DECIMALS = 20;
const ROUNDING_COST = 5;
const FORMAT_COST = 30;

/** Below zero, it rounds to tens, hundreds and so on. */
export function digitsToRound(value: Value): number {
  return countFor("The count of digits", value, -MOST_DECIMALS, MOST_DECIMALS);
}

export function digitsToWrite(value: Value): number {
  return countFor("The count of digits", value, 0, MOST_DECIMALS);
}

export function addNumberFunctions(cel: Environment, meter: () => Meter, usualLanguage: () => string): void {
  const add = (signature: string, handler: (...args: never[]) => Value): void => {
    cel.registerFunction(signature, handler, { async: false });
  };
  const decimalFor = (name: string, value: Value, cost: number): Big => {
    const decimal = toDecimal(numberFor(name, value));
    meter().spend(cost);
    meter().spendOnText(Math.abs(decimal.e));
    return decimal;
  };
  const addRounding = (name: string, parameters: string, change: (decimal: Big, digits: Value) => Big): void =>
    add(`${name}(${parameters}): dyn`, (value: Value, digits: Value) =>
      fromDecimal(change(decimalFor(name, value, ROUNDING_COST), digits), typeof value === "bigint"),
    );

  addRounding("round", "dyn", (decimal) => decimal.round(0, Big.roundHalfUp));
  addRounding("round", "dyn, dyn", (decimal, digits) => decimal.round(digitsToRound(digits), Big.roundHalfUp));
  // The library's up and down are away from zero and toward it.
  addRounding("floor", "dyn", (decimal) => decimal.round(0, decimal.s < 0 ? Big.roundUp : Big.roundDown));
  addRounding("ceil", "dyn", (decimal) => decimal.round(0, decimal.s < 0 ? Big.roundDown : Big.roundUp));
  addRounding("abs", "dyn", (decimal) => decimal.abs());

  for (const language of ["", ", string"]) {
    add(`format_number(dyn, dyn${language}): string`, (value: Value, digits: Value, tag = usualLanguage()) =>
      formatNumber(decimalFor("format_number", value, FORMAT_COST), digitsToWrite(digits), tag),
    );
    add(`format_money(dyn, string${language}): string`, (value: Value, currency: string, tag = usualLanguage()) =>
      formatMoney(decimalFor("format_money", value, FORMAT_COST), currency, tag),
    );
  }
}
