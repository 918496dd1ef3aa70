import { answerPreview } from "../../core/foresight/preview.ts";
import { ask } from "../ask.ts";
import type { CalendarFlags } from "../calendar-files.ts";
import { timeline } from "../display/timeline.ts";
import { type ReportFlags, styled } from "../output.ts";
import { readOptionalSource, readSources } from "../source-file.ts";
import { readVars, type VarFlags } from "../var-flags.ts";

interface PreviewFlags extends ReportFlags, CalendarFlags, VarFlags {
  at?: string;
  occurredAt?: string;
  data?: string;
  key?: string;
  subject?: string;
  events?: string;
  results?: string;
}

export async function preview(files: string[], flags: PreviewFlags): Promise<void> {
  const vars = readVars(flags);
  const [source, ...called] = await readSources(files);
  const data = await readOptionalSource(flags.data);
  const events = await readOptionalSource(flags.events);
  const results = await readOptionalSource(flags.results);
  await ask(flags, {
    source,
    request: {
      at: flags.at,
      occurred_at: flags.occurredAt,
      key: flags.key,
      subject: flags.subject,
      vars,
      data: data?.value,
      events: events?.value,
      results: results?.value,
      called: called.map(({ value }) => value),
    },
    origins: {
      at: "--at",
      occurred_at: "--occurred-at",
      key: "--key",
      subject: "--subject",
      vars: "--var",
      data,
      events,
      results,
      ...Object.fromEntries(called.map((each, index) => [`called[${index}]`, each])),
    },
    answer: answerPreview,
    forPeople: (run) => [
      [styled("bold", `Preview of ${run.automation}.`), " Nothing is sent or stored."],
      ...run.reasons.map((reason) => [styled("yellow", "note: "), reason]),
      "",
      ...timeline(run, { zone: run.timezone, isPreview: true }),
      ...run.children.flatMap((child) => [
        "",
        [styled("bold", `A run of ${child.automation}`), `, called by the step ${child.step}:`],
        ...timeline({ ...child, parent: null }, { zone: run.timezone, isPreview: true }),
      ]),
    ],
  });
}
