import type { AutomationView } from "../../contract/automations.ts";
import { BY_HAND, startedBy } from "../../contract/words.ts";
import { invocation } from "../invocation.ts";
import { type Line, type Style, styled } from "../output.ts";
import { fromNow, occurrenceIn } from "./times.ts";

const DIFF_STYLES: Record<string, Style> = { "+": "green", "-": "red", "@": "dim" };

export function nextOccurrence({ schedule, next_occurrence: next }: AutomationView): string {
  return next === null ? "" : `${occurrenceIn(schedule?.timezone, next)}, ${fromNow(next)}`;
}

/** Indented lines that say when an automation will run. */
export function outlook(automation: AutomationView): string[] {
  const { name, state } = automation;
  const next = nextOccurrence(automation);
  const trigger = startedBy(automation);
  const lines = trigger === BY_HAND ? [] : [trigger];
  if (state === "paused") lines.push(`It is paused. To let it run: ${invocation()} resume ${name}`);
  else if (next) lines.push(`Next: ${next}`);
  else if (automation.schedule?.keyed) lines.push(`To set a schedule: ${invocation()} schedules set ${name} KEY FILE`);
  else if (trigger === BY_HAND) lines.push(`To start it: ${invocation()} start ${name}`);
  return lines.map((line) => `  ${line}`);
}

export function differenceLines(diff: string | null): Line[] {
  return (diff ? diff.trimEnd().split("\n") : []).map((line) => {
    const style = DIFF_STYLES[line.charAt(0)];
    return style ? styled(style, line) : line;
  });
}
