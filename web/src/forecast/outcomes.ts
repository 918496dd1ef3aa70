import type { ForecastTick } from "../../../src/core/schedule/forecast.ts";
import { TICK_OUTCOMES, type TickOutcome } from "../../../src/core/schedule/tick.ts";

export const OUTCOME_WORDS: Record<TickOutcome, { counted: string; reason: string }> = {
  started: { counted: "started", reason: "A run starts." },
  caught_up: { counted: "caught up", reason: "A run starts late, once Belfry is back." },
  missed: { counted: "missed", reason: "No run: Belfry is down." },
  overlap: { counted: "skipped", reason: "No run: an earlier one is still going." },
};

/** Those that occur, in a fixed order. */
export function countOutcomes(ticks: ForecastTick[]): { outcome: TickOutcome; count: number }[] {
  const counts = TICK_OUTCOMES.map((outcome) => ({
    outcome,
    count: ticks.filter((tick) => tick.outcome === outcome).length,
  }));
  return counts.filter(({ count }) => count > 0);
}
