import { Alert, Breadcrumbs, Group, Stack, Text, Title } from "@mantine/core";
import { IconAlertTriangle, IconHourglass, IconInfoCircle } from "@tabler/icons-react";
import { useNavigate, useParams } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { RunView } from "../../../src/core/run/view.ts";
import { api } from "../api/client.ts";
import { hasStatus } from "../api/failures.ts";
import { EventLink } from "../events/event-link.tsx";
import { NotInWorkspace } from "../shell/not-in-workspace.tsx";
import { SubjectLink } from "../subjects/subject-link.tsx";
import { Time } from "../time/time.tsx";
import { timeBetween } from "../time/words.ts";
import { CopyableId } from "../ui/copyable-id.tsx";
import { DeleteButton } from "../ui/delete-button.tsx";
import { Facts } from "../ui/facts.tsx";
import { TextLink } from "../ui/link.tsx";
import { MainAndSide, Page, Panel, usePageTitle } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { STATUS_LOOKS, StatusBadge } from "../ui/status-badge.tsx";
import { ValueView } from "../ui/value-view.tsx";
import { RunActions } from "./run-actions.tsx";
import { RunLink, shortRunId } from "./run-link.tsx";
import { RunPath } from "./run-path.tsx";
import { Cancellation, triggerInWords, WaitingHeadline, waitingReason } from "./run-standing.tsx";
import { failedToStart, useRun } from "./use-run.ts";

export function RunPage(): ReactNode {
  const { id } = useParams({ from: "/shell/runs/$id" });
  const query = useRun(id);
  if (hasStatus(query.error, 404)) {
    return (
      <NotInWorkspace what="run" find={(client) => client.getRun(id)}>
        It may belong to a workspace that you are not in, or have ended so long ago that it is no longer kept.
      </NotInWorkspace>
    );
  }
  return <Loaded query={query}>{(run) => <RunDetails run={run} />}</Loaded>;
}

function RunDetails({ run }: { run: RunView }): ReactNode {
  const navigate = useNavigate();
  const title = `Run ${shortRunId(run.id)}`;
  usePageTitle(`${title} · ${run.automation}`);
  return (
    <Page>
      <Group justify="space-between" align="flex-end">
        <Stack gap={8} miw={0}>
          <Breadcrumbs separatorMargin={6}>
            <TextLink to="/runs" activeOptions={{ exact: true }}>
              Runs
            </TextLink>
            <TextLink to="/automations/$name/runs" params={{ name: run.automation }} truncate pb={2}>
              {run.automation}
            </TextLink>
          </Breadcrumbs>
          <Group gap="sm">
            <Title order={1}>{title}</Title>
            <div role="status">
              <StatusBadge status={run.status} />
            </div>
          </Group>
        </Stack>
        <Group gap="xs">
          <RunActions run={run} />
          {run.finished_at !== null && (
            <DeleteButton noun="run" remove={() => api.deleteRun(run.id)} onDone={() => navigate({ to: "/runs" })}>
              It is removed for good, with its history. Its events and the runs that it has called stay, and the totals
              still count it.
            </DeleteButton>
          )}
        </Group>
      </Group>
      <Notice run={run} />
      <Advice run={run} />
      <MainAndSide>
        <RunPath run={run} />
        <Stack>
          <Panel title="Details" isPadded>
            <Facts facts={factsOf(run)} />
          </Panel>
          {run.result !== null && (
            <Panel title="Result" isPadded>
              <ValueView label="Result" value={run.result} />
            </Panel>
          )}
          <Panel title="Trigger data" isPadded>
            <ValueView label="Trigger data" value={run.trigger.data} />
          </Panel>
        </Stack>
      </MainAndSide>
    </Page>
  );
}

function Notice({ run }: { run: RunView }): ReactNode {
  const { status, waiting, error, is_held, cancelled_by, steps } = run;
  if (waiting) {
    return (
      <Alert role="note" color={waiting.will_expire ? "orange" : "violet"} icon={<IconHourglass />}>
        <Text size="sm" fw={600}>
          <WaitingHeadline run={run} waiting={waiting} />
        </Text>
        {waitingReason(waiting)}.
      </Alert>
    );
  }
  if (is_held || cancelled_by) {
    return (
      <Alert role="note" color="gray" icon={<IconInfoCircle />}>
        {cancelled_by ? (
          <Cancellation {...cancelled_by} />
        ) : (
          "It starts when the runs before it with its key have ended"
        )}
        .
      </Alert>
    );
  }
  if (error === null) return null;
  const { label, color } = STATUS_LOOKS[status];
  const step = steps.at(-1);
  return (
    <Alert
      color={color}
      icon={<IconAlertTriangle />}
      title={step && step.status !== "succeeded" ? `${label} at step ${step.id}` : label}
    >
      <span style={{ overflowWrap: "anywhere" }}>{error.message}</span>
    </Alert>
  );
}

function Origin({ run }: { run: RunView }): ReactNode {
  const { repeat_of, event, event_id } = run.trigger;
  if (repeat_of !== undefined) {
    return (
      <>
        By hand, with the data of <RunLink id={repeat_of} />
      </>
    );
  }
  if (run.parent !== null) {
    return (
      <>
        By a call from <RunLink id={run.parent} />
      </>
    );
  }
  if (event_id === null) return triggerInWords(run);
  return (
    <>
      By the event <EventLink id={event_id}>{event}</EventLink>
    </>
  );
}

/** Which of the two buttons to take, or why neither is there. */
function Advice({ run }: { run: RunView }): ReactNode {
  if (run.status !== "failed" && run.status !== "cancelled") return null;
  return (
    <Text size="sm" c="dimmed">
      {failedToStart(run)
        ? "It failed before its first step, so there is nothing to retry. Correct the trigger, publish, and replay its event."
        : `A retry goes on by version ${run.version}. After a correction, publish it, upgrade this run and then retry.`}
      {run.steps.at(-1)?.children &&
        " Of the runs that it has called, a retry takes up only those that count as failed."}
    </Text>
  );
}

function factsOf(run: RunView): Record<string, ReactNode> {
  const { id, automation, version, key, trigger, accepted_at, finished_at, deadline } = run;
  const hasOccurrence =
    trigger.type === "schedule" ||
    (trigger.type === "manual" && trigger.event === null && trigger.scheduled_at !== accepted_at);
  return {
    Version: (
      <TextLink to="/automations/$name/versions" params={{ name: automation }}>
        Version {version}
      </TextLink>
    ),
    Started: <Origin run={run} />,
    Key: key !== null && (
      <TextLink to="/runs" search={{ key }}>
        {key}
      </TextLink>
    ),
    Subject: run.subject !== null && <SubjectLink subject={run.subject} />,
    Occurrence: hasOccurrence && <Time at={trigger.scheduled_at} relative="none" />,
    Accepted: <Time at={accepted_at} relative="below" />,
    Ended: finished_at && (
      <Time at={finished_at} relative="below" note={`after ${timeBetween(accepted_at, finished_at)}`} />
    ),
    Deadline: <Time at={deadline} relative="below" />,
    Id: <CopyableId id={id} />,
  };
}
