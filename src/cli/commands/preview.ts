import { answerPreview } from "../../core/foresight/preview.ts";
import { ask } from "../ask.ts";
import type { CalendarFlags } from "../calendar-files.ts";
import { timeline } from "../display/timeline.ts";
import { type ReportFlags, styled } from "../output.ts";
import type { SupposingFlags } from "../preview-question.ts";
import { readPreviewQuestion } from "../preview-question.ts";

export async function preview(files: string[], flags: ReportFlags & CalendarFlags & SupposingFlags): Promise<void> {
  await ask(flags, {
    ...(await readPreviewQuestion(files, flags)),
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
