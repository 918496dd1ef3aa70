// The conditions that can be built without writing an expression: comparisons joined by "and" or by "or".
import { invalidField } from "../../../../src/core/schema/readers.ts";
import { quote } from "../../../../src/core/wording.ts";

export const TESTS = {
  "==": "is",
  "!=": "is not",
  ">": "is more than",
  ">=": "is at least",
  "<": "is less than",
  "<=": "is at most",
  contains: "contains",
  startsWith: "starts with",
  endsWith: "ends with",
  has: "is present",
  "!has": "is missing",
};
export type Test = keyof typeof TESTS;

export interface Comparison {
  field: string;
  test: Test;
  /** As typed: a number, true, false, null, or text. Quotes make text of the others. */
  operand: string;
}

export interface Comparisons {
  joiner: "&&" | "||";
  rows: Comparison[];
}

export const BLANK_COMPARISON: Comparison = { field: "", test: "==", operand: "" };

const TEXT = String.raw`"(?:[^"\\\p{Cc}]|\\["\\nrt])*"`;
const BARE = String.raw`-?(?:0|[1-9]\d*)(?:\.\d+)?|true|false|null`;
const CHAIN = String.raw`[a-z_]\w*(?:\.[A-Za-z_]\w*|\[${TEXT}\])*`;
const COMPARISON = new RegExp(
  String.raw`\s*(?:(?<has>!?has)\((?<asked>${CHAIN})\)|(?<field>${CHAIN})(?:\s*(?<operator>[=!<>]=|[<>])\s*(?<operand>${TEXT}|${BARE})|\.(?<method>contains|startsWith|endsWith)\((?<part>${TEXT})\)))\s*(?<joiner>&&|\|\||$)`,
  "guy",
);
const LITERAL = new RegExp(`^(?:${TEXT}|${BARE})$`, "u");

export function takesOperand(test: Test): boolean {
  return !test.endsWith("has");
}

function readOperand(literal: string): string {
  if (!literal.startsWith('"')) return literal;
  const text: string = JSON.parse(literal);
  return LITERAL.test(text) || /\p{Cc}/u.test(text) ? literal : text;
}

/** Undefined for an expression that says more than comparisons can. */
export function readComparisons(source: string): Comparisons | undefined {
  if (source.trim() === "") return { joiner: "&&", rows: [BLANK_COMPARISON] };
  const matches = [...source.matchAll(COMPARISON)].map(({ groups }) => groups as Record<string, string | undefined>);
  const joiners = new Set(matches.slice(0, -1).map(({ joiner }) => joiner));
  if (matches.at(-1)?.joiner !== "" || joiners.size > 1) return undefined;
  const rows = matches.map(({ has, asked, field, operator, operand, method, part }) => ({
    field: (asked ?? field) as string,
    test: (has ?? operator ?? method) as Test,
    operand: readOperand(operand ?? part ?? ""),
  }));
  // Some, such as a < true, would not be written back as they were.
  if (rows.some((row, index) => /^[a-z]/.test(matches[index]?.operand ?? "") && !isBare(row))) return undefined;
  return { joiner: joiners.has("||") ? "||" : "&&", rows };
}

function isMethod(test: Test): boolean {
  return /\w/.test(test);
}

/** Whether the operand is compared as a number, true, false or null. */
export function isBare({ test, operand }: Comparison): boolean {
  if (isMethod(test) || operand.startsWith('"') || !LITERAL.test(operand)) return false;
  return test === "==" || test === "!=" || /\d/.test(operand);
}

function writeComparison(comparison: Comparison): string {
  const { field, test, operand } = comparison;
  if (!takesOperand(test)) return `${test}(${field})`;
  const isQuoted = operand.startsWith('"') && LITERAL.test(operand);
  const literal = isQuoted || isBare(comparison) ? operand : JSON.stringify(operand);
  return isMethod(test) ? `${field}.${test}(${literal})` : `${field} ${test} ${literal}`;
}

/** Blank rows are left out. One with a value and no field throws `InvalidValue`. */
export function writeComparisons({ joiner, rows }: Comparisons): string {
  const unfinished = rows.find(
    ({ field, test, operand }) => field.trim() === "" && takesOperand(test) && operand !== "",
  );
  if (unfinished) throw invalidField(`Pick a field to compare with ${quote(unfinished.operand)}.`);
  return rows
    .filter(({ field }) => field.trim() !== "")
    .map(writeComparison)
    .join(` ${joiner} `);
}
