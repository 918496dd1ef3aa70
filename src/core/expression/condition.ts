import { InvalidValue } from "../problem.ts";
import { quote } from "../wording.ts";
import { quotable } from "./environment.ts";
import { type Expression, MissingValue, type Scope } from "./expression.ts";

/** Refuses an expression that can never give the type. */
export function expectType(expression: Expression, type: "bool" | "list"): Expression {
  if ([type, "dyn"].includes(expression.type.replace(/<.*/, ""))) return expression;
  const message = `${expression.shown} gives ${typeInWords(expression.type)}, not ${typeInWords(type)}.`;
  throw new InvalidValue("invalid_expression", message);
}

export function typeInWords(type: string): string {
  if (type.startsWith("optional")) return "a value that may be missing (add .orValue(…))";
  const words: Record<string, string> = {
    int: "a number",
    uint: "a number",
    double: "a number",
    string: "text",
    bool: "true or false",
    null: "null",
    bytes: "bytes",
  };
  return words[type] ?? `a ${type.replace(/<.*/, "")}`;
}

export function truthOf(expression: Expression, scope: Scope): boolean {
  const value = expression.evaluate(scope);
  if (typeof value === "boolean") return value;
  const found = quote(quotable(value));
  const Failure = value === null ? MissingValue : InvalidValue;
  throw new Failure("expression_failed", `${expression.shown} gives ${found}, not true or false. Compare it.`);
}
