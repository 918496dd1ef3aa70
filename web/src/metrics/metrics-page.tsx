import { Group, Paper, Progress, SegmentedControl, SimpleGrid, Stack, Text, Title } from "@mantine/core";
import { IconChartBar, IconChartLine, IconHourglass } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { getRouteApi } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { MetricsView } from "../../../src/contract/metrics.ts";
import { formatCount } from "../../../src/core/limits.ts";
import { FINAL_STATUSES, RUN_STATUSES } from "../../../src/core/run/run.ts";
import { formatDuration } from "../../../src/core/time/duration.ts";
import { formatInstant } from "../../../src/core/time/timestamp.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { viewerZone } from "../time/viewer-zone.ts";
import { lengthInWords } from "../time/words.ts";
import { TextLink } from "../ui/link.tsx";
import { MainAndSide, Page, Panel } from "../ui/page.tsx";
import { EmptyState, Loaded } from "../ui/states.tsx";
import { StatusBadge, statusFill } from "../ui/status-badge.tsx";
import { UnknownChoice } from "../ui/unknown-choice.tsx";
import { OutcomeChart, type Point, SpreadChart } from "./charts.tsx";
import { type ChartPeriod, findPeriod, PERIODS, startOf } from "./periods.ts";

const REFRESH_MS = 5000;
const route = getRouteApi("/shell/automations/$name/metrics");

const SPREADS = [
  {
    of: "lateness_ms",
    title: "Start lateness",
    meaning: "From a scheduled time to the start of its run.",
    none: "No run started on schedule in this period",
  },
  {
    of: "duration_ms",
    title: "Duration",
    meaning: "From acceptance to the end, delays included.",
    none: "No run ended in this period",
  },
] as const;

export function MetricsPage({ name }: { name: string }): ReactNode {
  const asked = route.useSearch().period;
  const chosen = findPeriod(asked);
  const navigate = route.useNavigate();
  const query = useQuery({
    queryKey: [...keys.metrics(name), chosen.id],
    queryFn: async () => {
      const from = formatInstant(startOf(chosen, viewerZone, Date.now()));
      return { period: chosen, ...(await api.getMetrics(name, { from, interval: formatDuration(chosen.intervalMs) })) };
    },
    refetchInterval: REFRESH_MS,
    placeholderData: keepPreviousData,
  });
  return (
    <Loaded query={query}>
      {({ totals, waiting, series, period }) => (
        <Page>
          <UnknownChoice name="period" value={asked} choices={PERIODS.map(({ id }) => id)} />
          <Heading title="All runs, by status" note="Skipped ticks and previews make no run, and count nowhere here." />
          <Totals name={name} totals={totals} />
          <Group justify="space-between" mt="xs">
            <Heading title={`The last ${chosen.label}`} note={`Times are in your zone, ${viewerZone.name}.`} />
            <SegmentedControl
              aria-label="Period"
              size="xs"
              styles={{ label: { paddingInline: 10 } }}
              data={PERIODS.map(({ id, label }) => ({ value: id, label }))}
              value={chosen.id}
              onChange={(id) =>
                navigate({
                  to: "/automations/$name/metrics",
                  params: { name },
                  search: { period: id },
                  replace: true,
                  resetScroll: false,
                })
              }
            />
          </Group>
          <MainAndSide>
            <Outcomes series={series} period={period} />
            <WaitingAtSteps waiting={waiting} />
          </MainAndSide>
          <SimpleGrid cols={{ base: 1, md: 2 }}>
            {SPREADS.map(({ of, title, meaning, none }) => {
              const longest = Math.max(...series.map((point) => point[of]?.max ?? -1));
              const summary = longest < 0 ? "" : ` At most ${lengthInWords(longest)}.`;
              return (
                <Panel key={of} title={title} description={meaning + summary} isPadded>
                  {longest < 0 ? (
                    <EmptyState title={none} icon={IconChartLine} color="gray" />
                  ) : (
                    <SpreadChart title={title} of={of} series={series} period={period} />
                  )}
                </Panel>
              );
            })}
          </SimpleGrid>
        </Page>
      )}
    </Loaded>
  );
}

function Heading({ title, note }: { title: string; note: string }): ReactNode {
  return (
    <div>
      <Title order={2}>{title}</Title>
      <Text size="xs" c="dimmed">
        {note}
      </Text>
    </div>
  );
}

function Totals({ name, totals }: { name: string; totals: MetricsView["totals"] }): ReactNode {
  return (
    <SimpleGrid cols={{ base: 2, xs: 4, md: 7 }} spacing="xs">
      {RUN_STATUSES.map((status) => (
        <Paper key={status} bd="1px solid var(--belfry-line)">
          <TextLink
            to="/automations/$name/runs"
            params={{ name }}
            search={{ status }}
            display="block"
            p="sm"
            underline="never"
          >
            <StatusBadge status={status} />
            <Text fz={24} fw={620} mt={4} c={totals[status] === 0 ? "dimmed" : "bright"}>
              {formatCount(totals[status])}
            </Text>
          </TextLink>
        </Paper>
      ))}
    </SimpleGrid>
  );
}

function Outcomes({ series, period }: { series: Point[]; period: ChartPeriod }): ReactNode {
  const counts = FINAL_STATUSES.flatMap((status) => {
    const count = series.reduce((sum, point) => sum + point[status], 0);
    return count === 0 ? [] : [`${formatCount(count)} ${status}`];
  });
  const title = "Runs by outcome";
  const summary = counts.length === 0 ? "" : `: ${counts.join(", ")}`;
  return (
    <Panel title={title} description={`By when they ended${summary}.`} isPadded>
      {counts.length === 0 ? (
        <EmptyState title="No run ended in this period" icon={IconChartBar} color="gray" />
      ) : (
        <OutcomeChart title={title} series={series} period={period} />
      )}
    </Panel>
  );
}

function WaitingAtSteps({ waiting }: Pick<MetricsView, "waiting">): ReactNode {
  const steps = waiting.filter(({ count }) => count > 0).toSorted((a, b) => b.count - a.count);
  const most = steps[0]?.count ?? 0;
  return (
    <Panel title="Waiting at each step" description="Right now, whatever the period." isPadded>
      {most === 0 ? (
        <EmptyState title="No run is waiting" icon={IconHourglass} color="gray" />
      ) : (
        <Stack gap="sm" mih={242}>
          {steps.map(({ step, count }) => (
            <div key={step}>
              <Group justify="space-between" wrap="nowrap" mb={4}>
                <Text size="sm" truncate>
                  {step}
                </Text>
                <b>{formatCount(count)}</b>
              </Group>
              <Progress.Root aria-hidden>
                <Progress.Section value={(100 * count) / most} color={statusFill("waiting")} withAria={false} />
              </Progress.Root>
            </div>
          ))}
        </Stack>
      )}
    </Panel>
  );
}
