// What a call step has asked for, and how the runs that it has called stand.

import type { JsonObject } from "../../../src/core/json.ts";
import { formatCount } from "../../../src/core/limits.ts";
import type { StepView } from "../../../src/core/run/view.ts";
import { plural } from "../../../src/core/wording.ts";

export type Children = NonNullable<StepView["children"]>;

export const CHILD_KINDS = ["succeeded", "failed", "skipped", "active"] as const;
export type ChildKind = (typeof CHILD_KINDS)[number];

export function endedOf({ succeeded, failed, skipped }: Children): number {
  return succeeded + failed + skipped;
}

export function toStartOf(children: Children): number {
  return children.count - children.active - endedOf(children);
}

/** They can outlast the step, and the run. */
export function hasChildrenLeft({ children }: StepView): boolean {
  return children !== undefined && endedOf(children) < children.count;
}

export function countsInWords(children: Children): string {
  const kinds = CHILD_KINDS.filter((kind) => children[kind] > 0);
  return kinds.map((kind) => `${formatCount(children[kind])} ${kind}`).join(", ") || "the list is empty";
}

/** Takes the step's input, and gives what follows "Calls". */
export function callInWords({ automation, count, key, wait }: JsonObject): string {
  const which = typeof count === "number" ? ` for ${plural(count, "item")}` : key ? ` with the key ${key}` : "";
  return `${automation}${which}${wait === false ? ", without waiting" : ""}`;
}
