import { Box, Group, Progress, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Json } from "../../../src/core/json.ts";
import { formatCount } from "../../../src/core/limits.ts";
import type { StepView } from "../../../src/core/run/view.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { asObject, asText } from "../forms/written.ts";
import { TextLink } from "../ui/link.tsx";
import { statusFill } from "../ui/status-badge.tsx";
import { CHILD_KINDS, type ChildKind, type Children, endedOf, toStartOf } from "./calls.ts";
import { RunLink } from "./run-link.tsx";

/** How each count is drawn, and the statuses of the runs in it. */
const LOOKS: Record<ChildKind, { fill: string; status: string }> = {
  succeeded: { fill: statusFill("succeeded"), status: "succeeded" },
  failed: { fill: statusFill("failed"), status: "failed,expired,cancelled" },
  skipped: { fill: statusFill("overlap"), status: "cancelled" },
  active: { fill: statusFill("running"), status: "queued,running,waiting" },
};

const REASONS: Record<string, string> = {
  overlap: "another run with its key was going",
  cancelled_by_event: "an event cancelled it",
  replaced: "a newer run replaced it",
  paused: "its automation is paused",
  retired: "its automation is retired",
  deleted: "its automation is deleted",
  broken: "its automation cannot run",
  stopped: "this run stopped waiting for it",
};

interface Props {
  /** The id of the run that the step is in. */
  parent: string;
  step: StepView;
  counts: Children;
}

export function CalledRuns(props: Props): ReactNode {
  return asObject(props.step.input as Json).count === undefined ? <OnlyRun {...props} /> : <ManyRuns {...props} />;
}

function ManyRuns({ parent, step, counts }: Props): ReactNode {
  const automation = asText(asObject(step.input as Json).automation);
  const kinds = CHILD_KINDS.filter((kind) => counts[kind] > 0);
  const [ended, toStart] = [endedOf(counts), toStartOf(counts)];
  const progress = `${formatCount(ended)} of ${formatCount(counts.count)} ended`;
  if (counts.count === 0) return "The list was empty.";
  return (
    <Stack gap={6}>
      <Progress.Root
        size="lg"
        role="progressbar"
        aria-label={`Runs called by ${step.id}`}
        aria-valuemax={counts.count}
        aria-valuenow={ended}
        aria-valuetext={progress}
      >
        {kinds.map((kind) => (
          // One failure among thousands must still show.
          <Progress.Section
            key={kind}
            withAria={false}
            value={(100 * counts[kind]) / counts.count}
            color={LOOKS[kind].fill}
            miw={3}
          />
        ))}
      </Progress.Root>
      <Group gap="2px 16px">
        {kinds.map((kind) => (
          <Group key={kind} gap={6} wrap="nowrap">
            <Box w={8} h={8} bdrs="50%" bg={LOOKS[kind].fill} />
            <TextLink to="/runs" search={{ parent, automation, status: LOOKS[kind].status }} underline="always">
              {formatCount(counts[kind])} {kind}
            </TextLink>
          </Group>
        ))}
        {toStart > 0 && <span>{formatCount(toStart)} yet to start</span>}
        <Text span inherit c="dimmed" ml="auto">
          {progress}
        </Text>
      </Group>
      {counts.skipped > 0 && (
        <Text size="xs" c="dimmed">
          An item that was skipped before it started has no run. The output has the reason for each.
        </Text>
      )}
    </Stack>
  );
}

function OnlyRun({ parent, step, counts }: Props): ReactNode {
  const { run_id, reason } = asObject(step.output as Json);
  const automation = asText(asObject(step.input as Json).automation);
  const filter = { parent, automation, status: LOOKS.active.status, limit: 1 };
  // The step names its child only once it has stopped waiting.
  const { data } = useQuery({
    queryKey: [...keys.runList, filter, step.id],
    queryFn: () => api.listRuns(filter),
    enabled: run_id === undefined && counts.active > 0,
  });
  const id = run_id ?? data?.data[0]?.id;
  const why = reason === undefined ? "" : `, as ${REASONS[asText(reason)] ?? asText(reason)}`;
  if (typeof id !== "string") return run_id === null ? `No run was started${why}.` : "Its run is starting.";
  const kind = CHILD_KINDS.find((each) => counts[each] > 0) ?? "active";
  const standing = { active: "is active", succeeded: "succeeded", failed: "did not succeed", skipped: "was skipped" };
  return (
    <>
      Its <RunLink id={id} /> {standing[kind]}
      {why}.
    </>
  );
}
