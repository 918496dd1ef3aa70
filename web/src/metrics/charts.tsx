import { Box, ColorSwatch, Group, Paper, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Bar, CartesianGrid, ComposedChart, Line, Tooltip, XAxis, YAxis } from "recharts";
import type { MetricsView } from "../../../src/contract/metrics.ts";
import { formatCount } from "../../../src/core/limits.ts";
import { FINAL_STATUSES } from "../../../src/core/run/run.ts";
import { formatDuration } from "../../../src/core/time/duration.ts";
import { formatTime } from "../../../src/core/time/format.ts";
import { DAY } from "../../../src/core/time/units.ts";
import { Time } from "../time/time.tsx";
import { viewerZone } from "../time/viewer-zone.ts";
import { lengthInWords } from "../time/words.ts";
import { STATUS_LOOKS, statusFill } from "../ui/status-badge.tsx";
import { durationTicks } from "./duration-ticks.ts";
import type { ChartPeriod } from "./periods.ts";

export type Point = MetricsView["series"][number];

interface Measure {
  label: string;
  color: string;
  read: (point: Point) => number | null;
}

interface ChartProps {
  title: string;
  series: Point[];
  period: ChartPeriod;
}

const AXIS = { tick: { fill: "var(--mantine-color-dimmed)", fontSize: 12 }, tickLine: false, axisLine: false };

const OUTCOMES: Measure[] = FINAL_STATUSES.map((status) => ({
  label: STATUS_LOOKS[status].label,
  color: statusFill(status),
  read: (point) => point[status],
}));

export function OutcomeChart(props: ChartProps): ReactNode {
  return (
    <Frame {...props} measures={OUTCOMES} inWords={formatCount}>
      <YAxis {...AXIS} width={52} allowDecimals={false} tickFormatter={formatCount} />
      {OUTCOMES.map(({ label, color, read }) => (
        <Bar
          key={label}
          name={label}
          dataKey={read}
          stackId="all"
          fill={color}
          maxBarSize={28}
          isAnimationActive={false}
        />
      ))}
    </Frame>
  );
}

export function SpreadChart({ of, ...props }: ChartProps & { of: "lateness_ms" | "duration_ms" }): ReactNode {
  const measures: Measure[] = [
    { label: "Longest", color: "var(--mantine-color-yellow-5)", read: (point) => point[of]?.max ?? null },
    { label: "Mean", color: "var(--mantine-color-dusk-5)", read: (point) => point[of]?.mean ?? null },
  ];
  const ticks = durationTicks(Math.max(...props.series.map((point) => point[of]?.max ?? 0)));
  return (
    <Frame {...props} measures={measures} inWords={lengthInWords}>
      <YAxis {...AXIS} width={60} ticks={ticks} domain={[0, Math.max(...ticks)]} tickFormatter={formatDuration} />
      {measures.map(({ label, color, read }) => (
        <Line
          key={label}
          name={label}
          dataKey={read}
          stroke={color}
          strokeWidth={2}
          dot={{ r: 2.5, fill: color, strokeWidth: 1 }}
          isAnimationActive={false}
        />
      ))}
    </Frame>
  );
}

interface FrameProps extends ChartProps {
  measures: Measure[];
  inWords: (value: number) => string;
  children: ReactNode;
}

function Frame({ title, series, period, measures, inWords, children }: FrameProps): ReactNode {
  // Beyond a clock change, a day's interval starts an hour off midnight. Its middle is still on the right day.
  const shiftMs = period.intervalMs === DAY ? DAY / 2 : 0;
  function tooltip({ label }: { label?: unknown }): ReactNode {
    const point = series.find(({ at }) => at === label);
    return (
      point && (
        <Paper withBorder shadow="md" p="xs" fz="xs">
          <Text inherit fw={600} mb={4}>
            {lengthInWords(period.intervalMs)} from <Time at={point.at} relative="none" />
          </Text>
          {measures.map((measure) => {
            const value = measure.read(point);
            return (
              <Group key={measure.label} justify="space-between">
                <Key {...measure} />
                {value === null ? "none" : inWords(value)}
              </Group>
            );
          })}
        </Paper>
      )
    );
  }
  return (
    <Box>
      <ComposedChart
        responsive
        width="100%"
        height={220}
        data={series}
        aria-label={title}
        margin={{ top: 8, right: 12 }}
      >
        <CartesianGrid vertical={false} stroke="var(--belfry-line)" />
        <XAxis
          {...AXIS}
          dataKey="at"
          minTickGap={28}
          tickFormatter={(at: string) => formatTime(Date.parse(at) + shiftMs, viewerZone, period.pattern)}
        />
        <Tooltip
          content={tooltip}
          cursor={{ stroke: "var(--mantine-color-default-border)" }}
          isAnimationActive={false}
        />
        {children}
      </ComposedChart>
      <Group justify="center" gap="4px 16px" fz="xs" mt={4}>
        {measures.map((measure) => (
          <Key key={measure.label} {...measure} />
        ))}
      </Group>
    </Box>
  );
}

function Key({ label, color }: Measure): ReactNode {
  return (
    <Group gap={6}>
      <ColorSwatch color={color} size={10} withShadow={false} />
      {label}
    </Group>
  );
}
