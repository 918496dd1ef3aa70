import type { Command } from "commander";
import { answerNext, type NextView } from "../../core/foresight/next.ts";
import { ask } from "../ask.ts";
import type { CalendarFlags } from "../calendar-files.ts";
import { table } from "../display/table.ts";
import { fromNow, occurrenceIn, remarksOn } from "../display/times.ts";
import { type Line, type ReportFlags, styled } from "../output.ts";
import { readOptionalSource } from "../source-file.ts";

interface NextFlags extends ReportFlags, CalendarFlags {
  cron?: string;
  timezone?: string;
  after?: string;
  count?: string;
}

export async function next(file: string | undefined, flags: NextFlags, command: Command): Promise<void> {
  const { cron, timezone, after, count } = flags;
  if (file !== undefined && (cron ?? timezone) !== undefined) {
    command.error("error: a file has its own schedule and zone. Give a file, or --cron with --timezone, not both.");
  }
  if (file === undefined && (cron === undefined || timezone === undefined)) {
    command.error('error: give a file, or both --cron and --timezone, as in --cron "0 9 * * 1-5" --timezone UTC');
  }
  await ask(flags, {
    source: await readOptionalSource(file),
    request: { after, count, ...(file === undefined ? { cron, timezone } : {}) },
    origins: { cron: "--cron", timezone: "--timezone", after: "--after", count: "--count" },
    answer: answerNext,
    forPeople: (answer) => describe(answer, after === undefined),
  });
}

function describe({ description, timezone, occurrences }: NextView, isFromNow: boolean): Line[] {
  const rows = occurrences.map((occurrence) => {
    const { at } = occurrence;
    return [
      occurrenceIn(timezone, at),
      styled("dim", at),
      ...(isFromNow ? [fromNow(at)] : []),
      ...remarksOn(occurrence, timezone),
    ];
  });
  return [styled("bold", description), "", ...(rows.length > 0 ? table(rows) : ["It does not occur again."])];
}
