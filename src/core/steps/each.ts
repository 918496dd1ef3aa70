// A step's `each`: a list, whose items its other fields see as `item`.

import { quotable } from "../expression/environment.ts";
import type { Scope } from "../expression/expression.ts";
import { render, type ValueTemplate } from "../expression/fields.ts";
import type { Value } from "../expression/values.ts";
import type { JsonObject } from "../json.ts";
import { formatCount } from "../limits.ts";
import { InvalidValue } from "../problem.ts";
import { invalidField } from "../schema/readers.ts";
import { quote } from "../wording.ts";

export function providesItem(field: PropertyKey | undefined, written: JsonObject): string[] {
  return field !== "each" && written.each !== undefined ? ["item"] : [];
}

export function itemsOf(each: ValueTemplate, scope: Scope, limit: { most: number; code: string }): Value[] {
  const value = render(each, scope);
  if (!Array.isArray(value)) throw invalidField(`"each" needs a list, not ${quote(quotable(value))}.`);
  if (value.length <= limit.most) return value;
  const message = `The list has ${formatCount(value.length)} items, and the limit is ${formatCount(limit.most)}.`;
  throw new InvalidValue(limit.code, message);
}

/** Each item is resolved only when it is asked for. An error names the item. */
export function* mapItems<Result>(
  items: Value[],
  { variables, meter }: Scope,
  resolve: (scope: Scope, item: Value) => Result,
): Generator<Result> {
  const scope = { variables: { ...variables }, meter };
  for (const [index, item] of items.entries()) {
    try {
      scope.variables.item = item;
      yield resolve(scope, item);
    } catch (error) {
      throw error instanceof InvalidValue ? new InvalidValue(error.code, `Item ${index + 1}: ${error.message}`) : error;
    }
  }
}
