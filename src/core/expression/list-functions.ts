// Functions of lists. They pass items on as they are, so an item's size costs nothing unless it is compared.
import type { Environment } from "@marcbachmann/cel-js";
import { InvalidValue } from "../problem.ts";
import { countFor, kindOf, unwrapped } from "./arguments.ts";
import { sum } from "./decimals.ts";
import { identityOf } from "./identity.ts";
import type { Meter } from "./meter.ts";
import { MissingValue } from "./missing.ts";
import { isNumeric, type Numeric } from "./numbers.ts";
import { orderOf } from "./order.ts";
import type { Value } from "./values.ts";

/** What rewrite.ts hands to group_by() and sort_by() for each item. */
type Keyed = [item: Value, key: Value];

export function addListFunctions(cel: Environment, prefix: string, meter: () => Meter): void {
  const add = (signature: string, handler: (...args: never[]) => Value): void => {
    cel.registerFunction(`list.${signature}`, handler, { async: false });
  };
  add(`${prefix}group_by(): list`, (keyed: Keyed[]) => groupBy(keyed, meter()));
  add(`${prefix}sort_by(): list`, (keyed: Keyed[]) => sortBy(keyed, meter()));
  add("reverse(): list", (items: Value[]) => items.toReversed());
  add("distinct(): list", (items: Value[]) => distinct(items, meter()));
  add("flatten(): list", (items: Value[]) => flatten(items, meter()));
  add("slice(dyn): list", (items: Value[], from: Value) => slice(items, from, undefined, meter()));
  add("slice(dyn, dyn): list", (items: Value[], from: Value, to: Value) => slice(items, from, to, meter()));
  add("sum(): dyn", (items: Value[]) => sum(items.map(summand), meter()));
  add("min(): dyn", (items: Value[]) => extreme("min", items, meter()));
  add("max(): dyn", (items: Value[]) => extreme("max", items, meter()));
}

function groupBy(keyed: Keyed[], meter: Meter): Value[] {
  const groups = new Map<string, { key: Value; items: Value[] }>();
  for (const [item, key] of keyed) {
    const identity = identityOf(key, meter);
    const group = groups.get(identity);
    if (group === undefined) groups.set(identity, { key: unwrapped(key), items: [item] });
    else group.items.push(item);
  }
  meter.spend(groups.size);
  return [...groups.values()];
}

function sortBy(keyed: Keyed[], meter: Meter): Value[] {
  const keys = keyed.map(([, key]) => key);
  // Runtimes differ in how often they compare, so the cost is that of log₂ n rounds.
  const compare = orderOf("sort_by", keys, 32 - Math.clz32(keys.length), meter);
  return [...keys.keys()].sort(compare).map((position) => keyed[position]?.[0]);
}

function distinct(items: Value[], meter: Meter): Value[] {
  const firsts = new Map<string, Value>();
  for (const item of items) {
    const identity = identityOf(item, meter);
    if (!firsts.has(identity)) firsts.set(identity, item);
  }
  return [...firsts.values()];
}

function flatten(items: Value[], meter: Meter): Value[] {
  const found = items.map(unwrapped);
  meter.spend(found.reduce((count: number, item) => count + (Array.isArray(item) ? item.length : 0), 0));
  return found.flat();
}

export function positionInList(value: Value): number {
  return countFor("A position in a list", value, 0);
}

/** As in text, a position past the end counts as the end. */
function slice(items: Value[], from: Value, to: Value | undefined, meter: Meter): Value[] {
  const start = positionInList(from);
  const end = to === undefined ? Number.POSITIVE_INFINITY : positionInList(to);
  if (end < start) throw new InvalidValue("expression_failed", `The end, ${end}, comes before the start, ${start}.`);
  const part = items.slice(start, end);
  meter.spend(part.length);
  return part;
}

function summand(item: Value, position: number): Numeric {
  const value = unwrapped(item);
  if (isNumeric(value)) return value;
  const found = `sum() adds numbers, and item ${position} is ${kindOf(value)}.`;
  if (value === null) throw new MissingValue("expression_failed", `${found} Leave it out with filter(x, x != null).`);
  const fix = typeof value === "string" ? "double(x)" : "x.total";
  throw new InvalidValue("expression_failed", `${found} Map it first, as in list.map(x, ${fix}).sum().`);
}

function extreme(name: "min" | "max", items: Value[], meter: Meter): Value {
  if (items.length === 0)
    throw new MissingValue("expression_failed", `An empty list has no ${name}(). Test its size() first.`);
  const compare = orderOf(name, items, 1, meter);
  const direction = name === "min" ? -1 : 1;
  let best = 0;
  for (const position of items.keys()) if (direction * compare(position, best) > 0) best = position;
  return unwrapped(items[best]);
}
