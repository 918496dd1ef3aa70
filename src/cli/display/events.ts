import type { EffectView, EventView } from "../../contract/events.ts";
import type { EffectOutcome } from "../../core/event/effect.ts";
import { plural } from "../../core/wording.ts";
import { type Line, type Style, styled } from "../output.ts";
import { table } from "./table.ts";

const STYLES: Partial<Record<EffectOutcome, Style>> = {
  started: "green",
  woke: "green",
  collected: "green",
  error: "red",
};

export function effectLines(effects: EffectView[]): Line[] {
  return table(
    effects.map(({ automation, outcome, message, run_id, detail }) => [
      `  ${automation}`,
      styled(outcome === "started" && detail !== null ? "red" : (STYLES[outcome] ?? "yellow"), message),
      [run_id, detail].filter((part) => part !== null).join(": "),
    ]),
  );
}

/** What an event did, or why it did nothing. */
export function consequenceLines({ effects, effect_count, why_nothing, is_delivered }: EventView): Line[] {
  return [
    ...(why_nothing === null ? effectLines(effects) : [why_nothing]),
    ...(effect_count > effects.length
      ? [`  … ${plural(effect_count - effects.length, "more effect")}, which "events effects" lists`]
      : []),
    ...(is_delivered ? [] : ["It is still being delivered."]),
  ];
}

export function consequenceInBrief({ effects, effect_count, is_delivered }: EventView): string {
  if (!is_delivered) return "is being delivered";
  // One that was skipped, or came during a pause, may have got its run since.
  const first = effects.find(({ outcome }) => outcome === "started") ?? effects[0];
  if (first === undefined) return "did nothing";
  return `${first.automation}: ${first.message}${effect_count > 1 ? ` (+${effect_count - 1} more)` : ""}`;
}
