// A long list in a step's output is stored in parts beside the run, and read only by the steps that use it.

import type { PlacedExpression } from "../expression/fields.ts";
import type { Meter } from "../expression/meter.ts";
import type { Value } from "../expression/values.ts";
import { fromJson } from "../expression/values.ts";
import type { Json, JsonObject } from "../json.ts";
import { isObject, sizeOf } from "../json.ts";
import { formatBytes, LIMITS } from "../limits.ts";
import { InvalidValue } from "../problem.ts";
import type { Instant } from "../time/units.ts";
import type { Run, StepRecord } from "./run.ts";
import type { Variables } from "./variables.ts";

/** A unit of work for so many characters lets a step go through a list's contents a few times. */
const CHARACTERS_PER_UNIT = 3;
const PART = { items: 128, size: 256 * 1024 };

export interface ListRef {
  /** Of the step that made it. */
  position: number;
  /** Its name in that step's output. */
  field: "items" | "results" | "events";
  count: number;
  /** About how many characters it has. */
  size: number;
}

/** The items of a page, some that a call has yet to start, or a collected event. `from` is the first one's place in the whole list. */
export interface ListPart {
  position: number;
  from: number;
  items: Json[];
  /** Of the collected event. Erasing that removes the part, so such a list can be shorter than its `count`. */
  eventSeq?: number;
}

export type TimedItem = [at: Instant, item: Json];

export type ListReader = (runId: string, list: ListRef) => Json[];

export function assertListFits(size: number, what: string): void {
  if (size <= LIMITS.listBytes) return;
  throw new InvalidValue("too_large", `${what} add up to more than the limit of ${formatBytes(LIMITS.listBytes)}.`);
}

/** Each part is little enough to start in one batch. */
export function inParts(position: number, items: Json[]): ListPart[] {
  const parts: ListPart[] = [];
  let size = PART.size;
  for (const [from, item] of items.entries()) {
    if (size >= PART.size || parts.at(-1)?.items.length === PART.items) {
      parts.push({ position, from, items: [] });
      size = 0;
    }
    parts.at(-1)?.items.push(item);
    size += sizeOf(item);
  }
  return parts;
}

export function withList(packed: Json, list: ListRef | undefined): Json {
  return list ? { ...(packed as JsonObject), list: { ...list } } : packed;
}

/** The lists that some expressions may read, each with its step's id. */
export function listsReadBy(
  { progress }: Run,
  expressions: Pick<PlacedExpression, "expression">[],
): [string, ListRef][] {
  const found: [string, ListRef][] = [];
  for (const [id, packed] of progress.outputs) {
    if (!isObject(packed) || packed.list === undefined) continue;
    const list = packed.list as unknown as ListRef;
    // Only the list itself tells how many of its events have not been erased.
    const fields = list.field === "events" ? [list.field, "count"] : [list.field];
    const mayRead = ([variable, step = id, field = list.field]: string[]): boolean =>
      variable === "steps" && step === id && fields.includes(field);
    if (expressions.some(({ expression }) => expression.reads.some(mayRead))) found.push([id, list]);
  }
  return found;
}

/** Puts lists into their steps' outputs, and allows the work that they take. */
export function loadLists(
  { variables, meter }: { variables: Variables; meter: Meter },
  lists: [string, ListRef][],
  read: (list: ListRef) => Json[],
): void {
  for (const [id, list] of lists) {
    assertListFits(list.size, `The ${list.field} of "${id}"`);
    const output = variables.steps.get(id) as Map<string, Value>;
    if (!output.has(list.field)) output.set(list.field, list.count === 0 ? [] : fromJson(itemsOf(list, read(list))));
    if (list.field === "events") output.set("count", BigInt((output.get(list.field) as Value[]).length));
    meter.allow(list.count * LIMITS.workPerItem + Math.ceil(list.size / CHARACTERS_PER_UNIT));
  }
}

/** For a view of the step. `items` may be only the first of its list. */
export function withItems(record: StepRecord, items: Json[]): StepRecord {
  const list = record.list as ListRef;
  return { ...record, output: { ...(record.output as JsonObject), [list.field]: itemsOf(list, items) } };
}

/** For a view of a collect step, some of whose events may have been erased. */
export function withCount(record: StepRecord, count: number): StepRecord {
  return {
    ...record,
    list: { ...(record.list as ListRef), count },
    output: { ...(record.output as JsonObject), count },
  };
}

/** Collected events are stored as they arrive, each with the time that orders it. */
function itemsOf({ field }: ListRef, stored: Json[]): Json[] {
  if (field !== "events") return stored;
  return (stored as TimedItem[]).toSorted(([one], [other]) => one - other).map(([, item]) => item);
}
