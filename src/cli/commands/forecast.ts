import { answerForecast, type ForecastView } from "../../core/foresight/forecast.ts";
import { TICK_OUTCOMES, type TickOutcome } from "../../core/schedule/tick.ts";
import { plural } from "../../core/wording.ts";
import { ask } from "../ask.ts";
import type { CalendarFlags } from "../calendar-files.ts";
import { statusSpan } from "../display/status.ts";
import { table } from "../display/table.ts";
import { occurrenceIn, remarksOn } from "../display/times.ts";
import { type Line, type ReportFlags, styled } from "../output.ts";
import { readSource } from "../source-file.ts";
import { readVars, type VarFlags } from "../var-flags.ts";

const REASONS: Record<TickOutcome, string> = {
  started: "",
  caught_up: "runs late, when the server is back",
  missed: "does not run: the server is down",
  overlap: "does not run: an earlier run is still active",
};

interface ForecastFlags extends ReportFlags, CalendarFlags, VarFlags {
  from: string;
  to: string;
  runTime?: string;
  outage?: string[];
  pause?: string[];
}

export async function forecast(file: string, flags: ForecastFlags): Promise<void> {
  await ask(flags, {
    source: await readSource(file),
    request: {
      from: flags.from,
      to: flags.to,
      run_time: flags.runTime,
      outages: flags.outage,
      pauses: flags.pause,
      vars: readVars(flags),
    },
    origins: {
      from: "--from",
      to: "--to",
      run_time: "--run-time",
      outages: "--outage",
      pauses: "--pause",
      vars: "--var",
    },
    answer: answerForecast,
    forPeople: describe,
  });
}

function describe({ description, timezone, run_time, ticks, notes, problems }: ForecastView): Line[] {
  const counts = TICK_OUTCOMES.flatMap((outcome) => {
    const count = ticks.filter((tick) => tick.outcome === outcome).length;
    return count > 0 ? [`${count} ${outcome.replace("_", " ")}`] : [];
  });
  const rows = ticks.map((tick) => {
    const remarks = [REASONS[tick.outcome], ...remarksOn(tick, timezone)].filter(Boolean);
    return [occurrenceIn(timezone, tick.at), statusSpan(tick.outcome), remarks.join("; ")];
  });
  return [
    styled("bold", description),
    problems.some(({ code }) => code === "run_time_unknown")
      ? `How long a run takes is not known. Supposing ${run_time}; give another time with --run-time.`
      : `Supposing that each run takes ${run_time}.`,
    "",
    ...(ticks.length === 0
      ? ["No tick falls in this period."]
      : [...table(rows), "", `${plural(ticks.length, "tick")}: ${counts.join(", ")}.`]),
    ...notes.map(({ message }) => [styled("yellow", "note: "), message]),
  ];
}
