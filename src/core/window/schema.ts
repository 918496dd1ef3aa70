// A delay's `window`, as it is written.
import { z } from "zod";
import { type Exceptions, exceptionsOf, exceptionsSchema } from "../days/exceptions.ts";
import { type Mappable, mappable } from "../expression/fields.ts";
import { readTimeOfDay, weekdays } from "../schema/clock-fields.ts";
import { choice, field, type Report, withRules } from "../schema/fields.ts";
import { DAY, HOUR, MINUTE } from "../time/units.ts";
import { findZone, type Zone } from "../time/zone.ts";
import type { Hours } from "./window.ts";

export interface WindowRule extends Hours {
  timezone: Mappable<Zone>;
  exceptions: Exceptions | undefined;
  movesEarlier: boolean;
}

const EVERY_WEEKDAY = [0, 1, 2, 3, 4, 5, 6];

function readTimeMs(value: unknown): number {
  const { hour, minute } = readTimeOfDay(value);
  return hour * HOUR + minute * MINUTE;
}

function checkOpens(given: Record<string, unknown>, report: Report): void {
  if (typeof given.to === "number" && given.to === given.from) {
    const message = 'This window never opens: "from" and "to" are the same. For whole days, leave both out.';
    report(["to"], message, "never_occurs");
  }
  const open = given.weekdays ?? EVERY_WEEKDAY;
  const removed = (given.except as { weekdays?: unknown } | null | undefined)?.weekdays;
  if (!Array.isArray(open) || !Array.isArray(removed) || open.length === 0) return;
  if (open.every((weekday) => typeof weekday === "number" && removed.includes(weekday))) {
    report(
      ["except", "weekdays"],
      "This window never opens: all of its weekdays are excepted. Leave one.",
      "never_occurs",
    );
  }
}

export const windowSchema = withRules(
  z.strictObject({
    timezone: mappable("timezone", findZone).describe("Whose clock counts. It may be mapped, for a recipient's own."),
    from: field({ type: "string", examples: ["09:00"] }, readTimeMs)
      .optional()
      .describe("The local time at which it opens. Default: the start of the day."),
    to: field({ type: "string", examples: ["17:00"] }, (value) => (value === "24:00" ? DAY : readTimeMs(value)))
      .optional()
      .describe("The local time at which it closes, on the next day if that is before `from`. Default: 24:00."),
    weekdays: weekdays.optional().describe("The days on which it opens. Default: all."),
    except: exceptionsSchema.optional().describe("Local days on which it does not open."),
    move: choice(["later", "earlier"]).optional().describe("Which way a time outside it moves. Default: later."),
  }),
  checkOpens,
).transform(
  ({ timezone, from = 0, to = DAY, weekdays = EVERY_WEEKDAY, except, move }): WindowRule => ({
    timezone,
    opensMs: from,
    closesMs: to > from ? to : to + DAY,
    weekdays,
    exceptions: exceptionsOf(except),
    movesEarlier: move === "earlier",
  }),
);
