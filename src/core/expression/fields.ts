// Schema fields whose values may be mapped with expressions.

import { ExactNumber } from "../exact-number.ts";
import { isObject, type Json, mapValues } from "../json.ts";
import { InvalidValue, type Path } from "../problem.ts";
import { type Field, field, orReport, type Report } from "../schema/fields.ts";
import { invalidField } from "../schema/readers.ts";
import { quote, shorten } from "../wording.ts";
import { expectType, truthOf, typeInWords } from "./condition.ts";
import { quotable } from "./environment.ts";
import { Expression, MissingValue, type Scope } from "./expression.ts";
import { isPlainObject } from "./meter.ts";
import { Template } from "./template.ts";
import type { Value } from "./values.ts";

/** JSON whose strings are templates. */
export type ValueTemplate =
  null | boolean | number | ExactNumber | Template | ValueTemplate[] | { [key: string]: ValueTemplate };

export function readText(value: unknown): Template {
  if (["string", "number", "boolean"].includes(typeof value) || value instanceof ExactNumber)
    return new Template(String(value));
  throw invalidField(`Expected text here, ${value === null ? "but it is empty" : `not ${quote(value)}`}.`);
}

export const text = field({ type: ["string", "number", "boolean"] }, readText);

export function readValueTemplate(value: Json, report: Report, path: Path = []): ValueTemplate {
  if (typeof value === "string") return orReport(path, report, () => new Template(value)) as Template;
  if (Array.isArray(value)) return value.map((item, index) => readValueTemplate(item, report, [...path, index]));
  return isObject(value) ? mapValues(value, (item, key) => readValueTemplate(item, report, [...path, key])) : value;
}

export const anyValue = field({}, (value, report) => readValueTemplate(value as Json, report));

export const namedValues = field({ type: "object" }, (value, report) => {
  if (!isObject(value)) throw invalidField(`Expected named values here, as in { name: Ada }, not ${quote(value)}.`);
  return readValueTemplate(value, report) as Record<string, ValueTemplate>;
});

export function render(template: ValueTemplate, scope: Scope): Value {
  if (template instanceof Template) return template.value(scope);
  if (Array.isArray(template)) return template.map((item) => render(item, scope));
  return isPlainObject(template) ? mapValues(template, (item) => render(item, scope)) : template;
}

/** `example` is an expression that gives a list where the field stands. */
export function listFieldLike(example: string): Field<ValueTemplate> {
  return field({ type: ["string", "array"] }, (value, report): ValueTemplate => {
    const isMapped = typeof value === "string" && new Template(value.trim()).sole !== undefined;
    if (isMapped || Array.isArray(value)) return readValueTemplate((isMapped ? value.trim() : value) as Json, report);
    const hasLostBraces = typeof value === "string" && /^[a-z]+(\.\w{1,64}){1,8}$/.test(value);
    const meant = hasLostBraces ? value : example;
    throw invalidField(`Expected a list, or one expression such as "{{ ${meant} }}", not ${quote(value)}.`);
  });
}

export const listField = listFieldLike("steps.fetch.body.items");

export const condition = field({ type: ["string", "boolean"] }, (value): Expression => {
  if (typeof value !== "string" && typeof value !== "boolean") {
    throw new InvalidValue(
      "invalid_expression",
      `${quote(value)} is not a condition. Write one such as trigger.data.sum > 0.`,
    );
  }
  const source = String(value);
  if (source.trimStart().startsWith("{{")) {
    throw new InvalidValue("invalid_expression", 'A condition is a bare expression. Remove the "{{" and "}}".');
  }
  return expectType(Expression.of(source), "bool");
});

/** For a field in which text that reads a variable is far more likely to be meant as an expression. */
export function reportLostBraces(value: unknown, path: Path, variable: string, report: Report): void {
  const text = value instanceof Template ? value.literal : undefined;
  if (text === variable || text?.startsWith(`${variable}.`) || text?.startsWith(`${variable}[`))
    report(path, `This would be taken as plain text. Write it as "{{ ${shorten(text, 100)} }}".`);
}

export function holds(expression: Expression, scope: Scope): boolean {
  try {
    return truthOf(expression, scope);
  } catch (error) {
    if (!(error instanceof MissingValue)) throw error;
    // If both sides of "||" or "&&" fail, the library tells only of the right. A missing field must hide no type error.
    for (const operand of expression.operands) {
      try {
        holds(operand, scope);
      } catch (other) {
        if (!(other instanceof MissingValue)) throw other;
      }
    }
    throw error;
  }
}

/** A time, a duration or a zone, read at publishing if it is literal and on entering the step if it is mapped. */
export class Mappable<Read = number> {
  readonly fixed: Read | undefined;
  readonly template: Template | undefined;
  readonly #parse: (value: unknown) => Read;

  constructor(value: unknown, parse: (value: unknown) => Read) {
    this.#parse = parse;
    this.template = typeof value === "string" && value.includes("{{") ? new Template(value.trim()) : undefined;
    this.fixed = this.template ? undefined : parse(value);
  }

  resolve(scope: Scope): Read {
    const { template } = this;
    if (template === undefined) return this.fixed as Read;
    const value = template.sole ? template.value(scope) : template.wholeText(scope, "a time");
    return this.#parse(Array.isArray(value) ? value.map(quotable) : quotable(value));
  }
}

export function mappable<Read>(
  kind: "timestamp" | "duration" | "timezone" | "time",
  parse: (value: unknown) => Read,
): Field<Mappable<Read>> {
  return field({ type: "string" }, (value) => {
    const result = new Mappable(value, parse);
    const sole = result.template?.sole;
    if (sole === undefined || ["dyn", "string", kind].includes(sole.type)) return result;
    throw new InvalidValue(`invalid_${kind}`, `${sole.shown} gives ${typeInWords(sole.type)}, not a ${kind}.`);
  });
}

export interface PlacedExpression {
  path: Path;
  expression: Expression;
}

/** Every expression in fields read by this module, with the path of its field. */
export function expressionsIn(value: unknown, path: Path = []): PlacedExpression[] {
  if (value instanceof Expression) return [{ path, expression: value }];
  if (value instanceof Mappable) return expressionsIn(value.template, path);
  if (value instanceof Template) return value.expressions.map((expression) => ({ path, expression }));
  if (Array.isArray(value)) return value.flatMap((item, index) => expressionsIn(item, [...path, index]));
  if (!isPlainObject(value)) return [];
  return Object.entries(value).flatMap(([key, item]) => expressionsIn(item, [...path, key]));
}
