import type { LoggedOutcome } from "../../../src/core/schedule/tick.ts";
import { LOGGED_OUTCOMES, type TickOutcome } from "../../../src/core/schedule/tick.ts";
import { STATUS_LOOKS } from "../ui/status-badge.tsx";

export const OUTCOME_WORDS: Record<TickOutcome, { counted: string; reason: string }> = {
  started: { counted: "started", reason: "A run starts." },
  caught_up: { counted: "caught up", reason: "A run starts late, once Belfry is back." },
  missed: { counted: "missed", reason: "No run: Belfry is down." },
  overlap: { counted: "skipped", reason: "No run: an earlier one is still going." },
};

/** As in "3 caught up". */
export function countedAs(outcome: LoggedOutcome): string {
  return OUTCOME_WORDS[outcome as TickOutcome]?.counted ?? STATUS_LOOKS[outcome].label.toLowerCase();
}

/** Those that occur, in a fixed order. */
export function countOutcomes(ticks: { outcome: LoggedOutcome }[]): { outcome: LoggedOutcome; count: number }[] {
  const counts = LOGGED_OUTCOMES.map((outcome) => ({
    outcome,
    count: ticks.filter((tick) => tick.outcome === outcome).length,
  }));
  return counts.filter(({ count }) => count > 0);
}
