import { Group, List, SegmentedControl, Text } from "@mantine/core";
import { IconAlertTriangle, IconCalendarOff } from "@tabler/icons-react";
import { type ReactNode, useMemo, useState } from "react";
import type { AutomationView } from "../../../src/contract/automations.ts";
import { checkAutomation } from "../../../src/core/automation/check.ts";
import { isError } from "../../../src/core/problem.ts";
import { scheduleOfTrigger } from "../../../src/core/schedule/keyed.ts";
import { useAutomation } from "../automations/use-automation.ts";
import { useVersion } from "../automations/use-version.ts";
import { useDayLists } from "../calendars/use-day-lists.ts";
import { Notice } from "../forms/fields/notice.tsx";
import { useVariables } from "../forms/workspace-names.ts";
import { ButtonLink } from "../ui/link.tsx";
import { Page, Panel } from "../ui/page.tsx";
import { EmptyState, ErrorState, Loaded, LoadingState } from "../ui/states.tsx";
import { ScheduleForecast } from "./schedule-forecast.tsx";

const MOST_PROBLEMS = 5;

export function ForecastPage({ name }: { name: string }): ReactNode {
  return (
    <Page>
      <Loaded query={useAutomation(name)}>{(automation) => <Sources key={name} automation={automation} />}</Loaded>
    </Page>
  );
}

/** The draft, or the live version where that differs. */
function Sources({ automation }: { automation: AutomationView }): ReactNode {
  const { name, version, draft } = automation;
  const [source, setSource] = useState("draft");
  const hasChoice = version !== null && automation.has_unpublished_changes;
  const isLive = hasChoice && source === "live";
  const live = useVersion(name, hasChoice ? version : null);
  const definition = isLive ? live.data?.definition : draft;
  return (
    <>
      {hasChoice && (
        <Group gap="sm">
          <SegmentedControl
            aria-label="What to forecast"
            size="xs"
            data={[
              { value: "draft", label: "Saved draft" },
              { value: "live", label: `Live version ${version}` },
            ]}
            value={source}
            onChange={setSource}
          />
          <Text size="xs" c="dimmed">
            The draft has changes that are not published.
          </Text>
        </Group>
      )}
      <Loaded query={{ ...live, data: definition }}>
        {(shown) => <Forecast stored={automation} definition={shown} />}
      </Loaded>
    </>
  );
}

interface ForecastProps {
  stored: AutomationView;
  definition: unknown;
}

function Forecast({ stored, definition }: ForecastProps): ReactNode {
  const { name, state } = stored;
  const [now] = useState(Date.now);
  const { dayLists, isComplete, error, refetch } = useDayLists(definition);
  const variables = useVariables(0);
  const { automation, problems } = useMemo(
    () => checkAutomation(definition, now, undefined, dayLists),
    [definition, now, dayLists],
  );
  if (!isComplete) return error ? <ErrorState error={error} onRetry={refetch} /> : <LoadingState />;
  const toEditor = (
    <ButtonLink variant="default" to="/automations/$name" params={{ name }}>
      Open the editor
    </ButtonLink>
  );
  if (automation === undefined) {
    const errors = [
      ...new Set(problems.filter(isError).map(({ path, message }) => `${path}${path && ": "}${message}`)),
    ];
    return (
      <Panel>
        <EmptyState
          title="Finish the draft to see its forecast"
          icon={IconAlertTriangle}
          color="orange"
          action={toEditor}
        >
          <List size="sm" ta="left" spacing={4}>
            {errors.slice(0, MOST_PROBLEMS).map((error) => (
              <List.Item key={error}>{error}</List.Item>
            ))}
            {errors.length > MOST_PROBLEMS && <List.Item>And {errors.length - MOST_PROBLEMS} more.</List.Item>}
          </List>
        </EmptyState>
      </Panel>
    );
  }
  const { trigger } = automation;
  const schedule = scheduleOfTrigger(trigger);
  if (schedule === undefined) {
    const how = { event: "when an event arrives", keyed_schedule: "by a schedule for each key" }[
      trigger.type as string
    ];
    return (
      <Panel>
        <EmptyState title="Only a schedule has a forecast" icon={IconCalendarOff} action={toEditor}>
          This automation starts {how ?? "by hand"}, so its times are not known ahead. The preview in the editor shows
          what one run does.
        </EmptyState>
      </Panel>
    );
  }
  return (
    <>
      <Text fw={600}>{schedule.description}</Text>
      {trigger.type === "keyed_schedule" && (
        <Notice tone="info">This is the forecast for a key that keeps all the defaults.</Notice>
      )}
      {state !== "active" && (
        <Notice tone="info">
          Nothing runs at present. This is what happens if you {state === "paused" ? "resume" : "publish"} it now.
        </Notice>
      )}
      <Loaded query={variables}>
        {(vars) => (
          <ScheduleForecast
            history={trigger.type === "schedule" && stored.version !== null ? stored : undefined}
            {...{ schedule, definition, dayLists, vars, now }}
          />
        )}
      </Loaded>
    </>
  );
}
