import { Button } from "@mantine/core";
import type { ReactNode } from "react";
import type { JsonObject } from "../../../../src/core/json.ts";
import type { Schedule } from "../../../../src/core/schedule/schedule.ts";
import { openClockChanges, shortMonthsMet } from "../../../../src/core/schedule/surprises.ts";
import { formatTime } from "../../../../src/core/time/format.ts";
import { DAY } from "../../../../src/core/time/units.ts";
import { listWords } from "../../../../src/core/wording.ts";
import { useScope } from "../fields/form.tsx";
import { Notice } from "../fields/notice.tsx";
import { asObject } from "../written.ts";

/** The check's warnings that are explained here, at more length. */
export const SURPRISE_CODES = ["dst_skipped", "dst_repeated", "short_months"];

const REMEDIES: { code: string; label: string; option: JsonObject }[] = [
  { code: "dst_skipped", label: "Run when the gap ends", option: { skipped: "shift" } },
  { code: "dst_repeated", label: "Run only the first time", option: { repeated: "once" } },
];

export function Surprises({ schedule }: { schedule: Schedule }): ReactNode {
  const { fields, update, readOnly } = useScope();
  const now = Date.now();
  const year = { from: now, to: now + 366 * DAY };
  const changes = openClockChanges(schedule, now);
  const remedies = REMEDIES.filter(({ code }) => changes.some((change) => change.code === code));
  const [shortMonth, ...laterMonths] = shortMonthsMet(schedule, year);
  const dayField = ["day", "nth", "business_day"].find((name) => name in fields);
  return (
    <>
      {changes.length > 0 && (
        <Notice tone="warning" title="The clocks change at this time of day">
          {changes.map(({ at, message }) => (
            <span key={at}>{message}</span>
          ))}
          {remedies.map(({ label, option }) => (
            <Button
              key={label}
              size="compact-xs"
              variant="default"
              disabled={readOnly}
              onClick={() => update({ dst: { ...asObject(fields.dst), ...option } })}
            >
              {label}
            </Button>
          ))}
          <span>
            Or choose another time, or use UTC. Its clock never changes, so nothing is skipped or doubled, but the local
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
