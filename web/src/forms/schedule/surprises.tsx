import { Button } from "@mantine/core";
import type { ReactNode } from "react";
import type { Schedule } from "../../../../src/core/schedule/schedule.ts";
import { clockChangesMet, shortMonthsMet } from "../../../../src/core/schedule/surprises.ts";
import { formatTime } from "../../../../src/core/time/format.ts";
import { DAY } from "../../../../src/core/time/units.ts";
import { listWords } from "../../../../src/core/wording.ts";
import { useScope } from "../fields/form.tsx";
import { Notice } from "../fields/notice.tsx";

/** The check's warnings that are explained here, at more length. */
export const SURPRISE_CODES = ["dst_skipped", "dst_repeated", "short_months"];

export function Surprises({ schedule }: { schedule: Schedule }): ReactNode {
  const { fields, update, readOnly } = useScope();
  const now = Date.now();
  const year = { from: now, to: now + 366 * DAY };
  // A schedule for every hour keeps its pace over a clock change.
  const changes = schedule.cron.hours.length < 24 ? clockChangesMet(schedule, year) : [];
  const [shortMonth, ...laterMonths] = shortMonthsMet(schedule, year);
  const dayField = ["day", "nth"].find((name) => name in fields);
  return (
    <>
      {changes.length > 0 && (
        <Notice tone="warning" title="The clocks change at this time of day">
          {changes.map(({ at, message }) => (
            <span key={at}>{message}</span>
          ))}
          <span>
            Choose another time, or use UTC. Its clock never changes, so nothing is skipped or doubled, but the local
            time of the run then moves with the seasons.
          </span>
          <Button size="compact-xs" variant="default" disabled={readOnly} onClick={() => update({ timezone: "UTC" })}>
            Use UTC
          </Button>
        </Notice>
      )}
      {shortMonth && (
        <Notice tone="warning" title="Some months lack this day">
          <span>
            {shortMonth.message}
            {laterMonths.length > 0 &&
              ` The same goes for ${listWords(laterMonths.map(({ at }) => formatTime(at, schedule.zone, "MMMM yyyy")))}.`}
          </span>
          {dayField ? (
            <Button
              size="compact-xs"
              variant="default"
              disabled={readOnly}
              onClick={() => update({ [dayField]: "last" })}
            >
              Use the last {dayField === "day" ? "day" : "one"} of the month
            </Button>
          ) : (
            <span>For the end of every month, choose the last day (L in cron).</span>
          )}
        </Notice>
      )}
    </>
  );
}
