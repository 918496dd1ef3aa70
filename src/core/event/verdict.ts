import { type Expression, MissingValue } from "../expression/expression.ts";
import { holds } from "../expression/fields.ts";
import { Meter } from "../expression/meter.ts";
import type { Value } from "../expression/values.ts";
import { LIMITS } from "../limits.ts";
import { InvalidValue } from "../problem.ts";
import { type AcceptedEvent, eventValue } from "./event.ts";

/** What a trigger, a wait or `cancel_on` makes of an event. */
export type Verdict =
  | { outcome: "passed" }
  | { outcome: "filtered" | "outdated" | "too_late"; detail?: string }
  | { outcome: "error"; code: string; detail: string };

/** A field that is missing or null just does not pass. Any other failure is an error, which somebody has to hear of. */
export function judge(
  where: Expression | undefined,
  variables: (meter: Meter) => Record<string, Value>,
  event: AcceptedEvent,
): Verdict {
  if (where === undefined) return { outcome: "passed" };
  const meter = new Meter(LIMITS.workPerStep);
  try {
    // Seen from the event's own instant, so that late processing changes nothing.
    const seen = { ...variables(meter), event: eventValue(event), now: new Date(event.acceptedAt) };
    return { outcome: holds(where, { variables: seen, meter }) ? "passed" : "filtered" };
  } catch (error) {
    if (error instanceof MissingValue) return { outcome: "filtered", detail: error.message };
    if (error instanceof InvalidValue) return { outcome: "error", code: error.code, detail: error.message };
    throw error;
  }
}
