import { answerPreview } from "../../core/foresight/preview.ts";
import { invalidField } from "../../core/schema/readers.ts";
import { quote } from "../../core/wording.ts";
import { ask } from "../ask.ts";
import type { CalendarFlags } from "../calendar-files.ts";
import { timeline } from "../display/timeline.ts";
import { type ReportFlags, styled } from "../output.ts";
import { readSetting } from "../setting.ts";
import { readOptionalSource, readSource } from "../source-file.ts";

interface PreviewFlags extends ReportFlags, CalendarFlags {
  at?: string;
  data?: string;
  key?: string;
  events?: string;
  results?: string;
  var?: string[];
}

export async function preview(file: string, flags: PreviewFlags): Promise<void> {
  const vars = Object.fromEntries((flags.var ?? []).map((text) => readSetting({ origin: "--var", text }, readVar)));
  const source = await readSource(file);
  const data = await readOptionalSource(flags.data);
  const events = await readOptionalSource(flags.events);
  const results = await readOptionalSource(flags.results);
  await ask(flags, {
    source,
    request: { at: flags.at, key: flags.key, vars, data: data?.value, events: events?.value, results: results?.value },
    origins: { at: "--at", key: "--key", vars: "--var", data, events, results },
    answer: answerPreview,
    forPeople: (run) => [
      [styled("bold", `Preview of ${run.automation}.`), " Nothing is sent or stored."],
      ...run.reasons.map((reason) => [styled("yellow", "note: "), reason]),
      "",
      ...timeline(run, { zone: run.timezone, isPreview: true }),
    ],
  });
}

function readVar(text: string): [string, string] {
  const sign = text.indexOf("=");
  if (sign < 1) throw invalidField(`${quote(text)} is not NAME=VALUE. Write it as in base_url=https://example.com`);
  return [text.slice(0, sign), text.slice(sign + 1)];
}
