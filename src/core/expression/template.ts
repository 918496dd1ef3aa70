import { InvalidValue } from "../problem.ts";
import { quote } from "../wording.ts";
import { Expression, type Scope } from "./expression.ts";
import { assertStepValueFits, isNull, toText, type Value } from "./values.ts";

/** Writes one mapped value for its place. `before` is the text up to it. */
export type Encoder = (value: Value, before: string, expression: Expression) => string;

/** Text with expressions in `{{ }}`. Only this source is ever evaluated, never what it produces. */
export class Template {
  readonly parts: (string | Expression)[] = [];

  constructor(source: string) {
    const faults: string[] = [];
    let position = 0;
    for (let open = source.indexOf("{{"); open >= 0; open = source.indexOf("{{", position)) {
      const close = findClose(source, open + 2);
      if (open > position) this.parts.push(source.slice(position, open));
      try {
        this.parts.push(Expression.of(source.slice(open + 2, close)));
      } catch (error) {
        if (faults.push((error as InvalidValue).message) >= MOST_FAULTS) break;
      }
      position = close + 2;
    }
    if (faults.length > 0) throw new InvalidValue("invalid_expression", faults.join(" "));
    if (position < source.length) this.parts.push(source.slice(position));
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
    const readsSecret = this.parts.some((part) => typeof part !== "string" && part.secrets.length > 0);
    return readsSecret && variables.secrets === undefined;
  }

  /** An expression that stands alone keeps its type. */
  value(scope: Scope): Value {
    const { sole } = this;
    return sole ? sole.evaluate(scope) : this.text(scope);
  }

  text(scope: Scope, encode: Encoder = (value) => toText(value, scope.meter)): string {
    let text = "";
    for (const part of this.parts) {
      text += typeof part === "string" ? part : encode(part.evaluate(scope), text, part);
      assertStepValueFits(text.length);
    }
    scope.meter.spendOnText(text.length);
    return text;
  }

  /** For text that would name something else if a part were left out. `what` is as in "a key". */
  wholeText(scope: Scope, what: string, code = "expression_failed"): string {
    return this.text(scope, (value, _before, expression) => {
      if (isNull(value) && !scope.isRepeat) throw nullIn(what, expression, code);
      return toText(value, scope.meter);
    });
  }
}

export function nullIn(what: string, { shown }: Expression, code: string): InvalidValue {
  const fix = "Test for that first, or give a default with .? and .orValue(…).";
  return new InvalidValue(code, `${shown} is null, which cannot be part of ${what}. ${fix}`);
}

const MOST_FAULTS = 10;

/** An expression may itself hold "}}", in a string or where two maps end. */
export function findClose(source: string, start: number): number {
  let depth = 0;
  for (let index = start; index < source.length; index++) {
    const character = source[index];
    if (character === '"' || character === "'") index = endOfString(source, index);
    else if (character === "{") depth++;
    else if (character === "}" && depth > 0) depth--;
    else if (source.startsWith("}}", index)) return index;
  }
  const fix = 'Close every quote and end it with "}}". For two plain braces, write {{ "{{" }}.';
  throw new InvalidValue("invalid_expression", `The expression ${quote(source.slice(start - 2))} never ends. ${fix}`);
}

function endOfString(source: string, start: number): number {
  const mark = source.charAt(start);
  const delimiter = source.startsWith(mark.repeat(3), start) ? mark.repeat(3) : mark;
  const isRaw = /r/i.test(source.charAt(start - 1));
  let index = start + delimiter.length;
  while (index < source.length && !source.startsWith(delimiter, index)) {
    index += source[index] === "\\" && !isRaw ? 2 : 1;
  }
  return index + delimiter.length - 1;
}
