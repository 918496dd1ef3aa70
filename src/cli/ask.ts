import type { DayLists } from "../core/days/day-lists.ts";
import { InvalidInput, isError, type Problem } from "../core/problem.ts";
import type { Instant } from "../core/time/units.ts";
import { type CalendarFlags, dayListsFor } from "./calendar-files.ts";
import { checkSource } from "./check-source.ts";
import { findingLines } from "./display/findings.ts";
import { type Finding, forJson, Refused } from "./failure.ts";
import { type Origins, traceProblem } from "./origins.ts";
import { type Line, print, printJson, type ReportFlags } from "./output.ts";
import { assertReadable, type SourceFile } from "./source-file.ts";

export interface Question<Answer> {
  /** The automation, unless the question is about a bare cron expression. */
  source: SourceFile | undefined;
  request: Record<string, unknown>;
  origins: Origins;
  answer(request: unknown, now: Instant, dayLists: DayLists): Answer;
  forPeople(answer: Answer): Line[];
}

/** Answers a question that needs no server, and prints the answer with its warnings. */
export async function ask<Answer extends { problems: Problem[] }>(
  flags: ReportFlags & CalendarFlags,
  question: Question<Answer>,
): Promise<void> {
  const { source, request, origins } = question;
  const files = [source, ...Object.values(origins).filter((origin) => typeof origin !== "string")];
  assertReadable(files);
  const place = (problem: Problem): Finding => traceProblem(problem, origins) ?? source?.place(problem) ?? problem;
  const dayLists = await dayListsFor(files, flags);
  const now = Date.now();
  let answer: Answer;
  try {
    answer = question.answer(source ? { ...request, automation: source.value } : request, now, dayLists);
  } catch (error) {
    if (!(error instanceof InvalidInput)) throw error;
    // A refused file reads the same from every command, and its stray `count` is not taken for the flag.
    const own = source ? checkSource(source, now, dayLists) : [];
    throw new Refused(own.some(isError) ? own : error.problems.map(place));
  }
  const warnings = answer.problems.map(place);
  if (flags.json) printJson({ ...answer, problems: forJson(warnings) });
  else {
    if (warnings.length > 0) print([...findingLines(warnings), ""], process.stderr);
    print(question.forPeople(answer));
  }
}
