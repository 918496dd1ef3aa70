import type { MetricsView } from "../../contract/metrics.ts";
import { formatCount } from "../../core/limits.ts";
import { formatDuration } from "../../core/time/duration.ts";
import { SECOND } from "../../core/time/units.ts";
import { callServer } from "../call-server.ts";
import { table } from "../display/table.ts";
import { minuteIn } from "../display/times.ts";
import type { ServerFlags } from "../find-server.ts";
import { type Line, report, styled } from "../output.ts";

const COUNTS = ["started", "succeeded", "failed", "cancelled", "expired"] as const;
const HEADINGS = ["from", ...COUNTS, "late (mean, max)", "took (mean, max)"];

interface MetricsFlags extends ServerFlags {
  from?: string;
  to?: string;
  interval?: string;
}

export async function metrics(name: string, flags: MetricsFlags): Promise<void> {
  const { from, to, interval } = flags;
  const origins = { from: "--from", to: "--to", interval: "--interval" };
  const answer = await callServer(flags, (client) => client.getMetrics(name, { from, to, interval }), origins);
  report(flags, answer, () => describe(name, answer));
}

function describe(name: string, { totals, waiting, interval, series }: MetricsView): Line[] {
  const counts = Object.entries(totals).flatMap(([status, count]) =>
    count > 0 ? [`${formatCount(count)} ${status}`] : [],
  );
  const rows = series
    .filter((point) => COUNTS.some((count) => point[count] > 0))
    .map((point) => [
      minuteIn(null, point.at),
      ...COUNTS.map((count) => formatCount(point[count])),
      spread(point.lateness_ms),
      spread(point.duration_ms),
    ]);
  return [
    [styled("bold", name), counts.length > 0 ? `, all runs: ${counts.join(", ")}.` : " has had no runs."],
    ...waiting.map(({ step, count }) => `  ${formatCount(count)} waiting at ${step}`),
    "",
    ...(rows.length === 0
      ? ["No run started or ended in this period."]
      : [`Each ${interval} in which a run started or ended:`, ...table(rows, HEADINGS)]),
  ];
}

function spread(ms: { mean: number; max: number } | null): string {
  const rounded = (each: number): number => (each < 10 * SECOND ? each : Math.round(each / SECOND) * SECOND);
  return ms === null ? "" : [ms.mean, ms.max].map(rounded).map(formatDuration).join(", ");
}
