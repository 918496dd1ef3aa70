// The options that bound, move or remove a schedule's occurrences. All are off by default.

import { z } from "zod";
import { NO_DAY_LISTS } from "../days/day-lists.ts";
import { DaysOff } from "../days/days-off.ts";
import { exceptionsInWords, exceptionsOf, exceptionsSchema } from "../days/exceptions.ts";
import { choice, duration, type Report, timestamp } from "../schema/fields.ts";
import { durationInWords } from "../time/duration.ts";
import { wallTimeInWords } from "../time/format.ts";
import { DAY } from "../time/units.ts";
import type { Timetable } from "./occurrences.ts";
import type { patternFields } from "./pattern-fields.ts";

export const optionFields = {
  starts_at: timestamp.optional().describe("No occurrence comes before this instant."),
  ends_at: timestamp.optional().describe("No occurrence comes after this instant."),
  jitter: duration(0, 366 * DAY)
    .optional()
    .describe("Delays each start by a stable amount up to this, never past the next occurrence."),
  dst: z
    .strictObject({
      skipped: choice(["skip", "shift"]).optional().describe("shift: one occurrence at the end of the gap."),
      repeated: choice(["twice", "once"]).optional().describe("once: only the first reading."),
    })
    .optional()
    .describe("What becomes of local times that a clock change skips or repeats."),
  except: exceptionsSchema
    .extend({
      // biome-ignore lint/suspicious/noThenProperty: The file format names the field, and it is never a function.
      then: choice(["skip", "postpone"]).optional().describe("postpone: the same time on the next day that is left."),
    })
    .optional()
    .describe("Local days on which the schedule does not occur."),
};

type Options = Omit<Timetable, "cron" | "zone">;
type Written = z.output<z.ZodObject<typeof optionFields & Pick<typeof patternFields, "repeat" | "business_day">>>;

export function checkOptionFields({ starts_at, ends_at }: Record<string, unknown>, report: Report): void {
  if (typeof starts_at === "number" && typeof ends_at === "number" && ends_at < starts_at) {
    report(["ends_at"], 'This schedule never occurs: "ends_at" is before "starts_at". Swap them.', "never_occurs");
  }
}

export function optionsOf(written: Written): Options {
  const { starts_at, ends_at, jitter, except } = written;
  // No clock change moves elapsed time, and no business day needs postponing.
  const dst = written.repeat === "interval" ? undefined : written.dst;
  const postpones = except?.then === "postpone" && written.business_day === undefined;
  const exceptions = exceptionsOf(except);
  return {
    ...(starts_at !== undefined && { startsAt: starts_at }),
    ...(ends_at !== undefined && { endsAt: ends_at }),
    ...(jitter ? { jitter: { mostMs: jitter, share: 0 } } : {}),
    ...(dst?.skipped === "shift" && { shiftsSkipped: true }),
    ...(dst?.repeated === "once" && { dropsRepeated: true }),
    ...(exceptions && { daysOff: new DaysOff(exceptions, NO_DAY_LISTS), postpones }),
  };
}

/** Clauses to follow the description of the pattern. */
export function optionsInWords({ zone, startsAt, endsAt, jitter, daysOff, postpones }: Timetable): string[] {
  return [
    daysOff && `${postpones ? "postponed past" : "except on"} ${exceptionsInWords(daysOff.exceptions)}`,
    startsAt !== undefined && `from ${wallTimeInWords(zone.wallTimeAt(startsAt))}`,
    endsAt !== undefined && `until ${wallTimeInWords(zone.wallTimeAt(endsAt))}`,
    jitter && `starting up to ${durationInWords(jitter.mostMs)} later`,
  ].filter((clause) => typeof clause === "string");
}

/** Empty if every option is off. */
export function optionsSignature(timetable: Timetable): unknown[] {
  const { startsAt, endsAt, jitter, shiftsSkipped, dropsRepeated, daysOff, postpones } = timetable;
  const options = [startsAt, endsAt, jitter?.mostMs, shiftsSkipped, dropsRepeated, daysOff?.exceptions, postpones];
  return options.some((option) => option !== undefined) ? options : [];
}
