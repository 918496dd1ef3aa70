import { InvalidValue } from "../problem.ts";
import { wrongKind } from "./arguments.ts";
import { truthOf } from "./condition.ts";
import { Expression, type Scope } from "./expression.ts";
import type { Part } from "./template-syntax.ts";
import { parseTemplate } from "./template-syntax.ts";
import { assertStepValueFits, isNull, toText, type Value } from "./values.ts";

/** Writes one mapped value for its place. `since` is the author's text since the last value, and `at` is where it goes. */
export type Encoder = (value: Value, place: { since: string; at: number; expression: Expression }) => string;

/** Text with expressions and blocks in `{{ }}`. Only this source is ever evaluated, never what it produces. */
export class Template {
  readonly parts: Part[];

  constructor(source: string) {
    this.parts = parseTemplate(source);
  }

  /** With those of its blocks, and those inside them. */
  get expressions(): Expression[] {
    return this.parts.flatMap(expressionsOf);
  }

  /** The text, if it holds no expression. */
  get literal(): string | undefined {
    return this.parts.every((part) => typeof part === "string") ? this.parts.join("") : undefined;
  }

  /** The expression, if it stands alone. */
  get sole(): Expression | undefined {
    const [first] = this.parts;
    return this.parts.length === 1 && first instanceof Expression ? first : undefined;
  }

  /** Whether its text has a placeholder for a secret, and so cannot be checked yet. */
  isConcealedIn({ variables }: Scope): boolean {
    return variables.secrets === undefined && this.expressions.some(({ secrets }) => secrets.length > 0);
  }

  /** An expression that stands alone keeps its type. */
  value(scope: Scope): Value {
    const { sole } = this;
    return sole ? sole.evaluate(scope) : this.text(scope);
  }

  text(scope: Scope, encode: Encoder = (value) => toText(value, scope.meter)): string {
    let text = "";
    let since = "";
    walk(this.parts, scope, (part, inner) => {
      text +=
        typeof part === "string" ? part : encode(part.evaluate(inner), { since, at: text.length, expression: part });
      since = typeof part === "string" ? since + part : "";
      assertStepValueFits(text.length);
    });
    scope.meter.spendOnText(text.length);
    return text;
  }

  /** For text that would name something else if a part were left out. `what` is as in "a key". */
  wholeText(scope: Scope, what: string, code = "expression_failed"): string {
    return this.text(scope, (value, { expression }) => {
      if (isNull(value) && !scope.isRepeat) throw nullIn(what, expression, code);
      return toText(value, scope.meter);
    });
  }
}

export function nullIn(what: string, { shown }: Expression, code: string): InvalidValue {
  const fix = "Test for that first, or give a default with .? and .orValue(…).";
  return new InvalidValue(code, `${shown} is null, which cannot be part of ${what}. ${fix}`);
}

function expressionsOf(part: Part): Expression[] {
  if (typeof part === "string") return [];
  if (part instanceof Expression) return [part];
  if ("list" in part) return [part.list, ...part.body.flatMap(expressionsOf)];
  return part.branches.flatMap(({ condition = "", body }) => [condition, ...body].flatMap(expressionsOf));
}

/** Visits what is to be written, in order, with the scope that it sees. */
function walk(parts: Part[], scope: Scope, visit: (part: string | Expression, scope: Scope) => void): void {
  for (const part of parts) {
    if (typeof part === "string" || part instanceof Expression) visit(part, scope);
    else if ("branches" in part) {
      const taken = part.branches.find(({ condition }) => condition === undefined || truthOf(condition, scope));
      if (taken) walk(taken.body, scope, visit);
    } else {
      const loopItems = [...(scope.loopItems ?? []), null];
      const inner = { ...scope, loopItems };
      for (const item of listOf(part.list, scope)) {
        scope.meter.spend(1 + part.body.length);
        loopItems[loopItems.length - 1] = item;
        walk(part.body, inner, visit);
      }
    }
  }
}

function listOf(expression: Expression, scope: Scope): Value[] {
  const value = expression.evaluate(scope);
  if (Array.isArray(value)) return value;
  throw wrongKind(`The loop over ${expression.shown} needs a list`, value);
}
