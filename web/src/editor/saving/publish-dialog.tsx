import { Alert, Button, Group, Modal, Stack, Text } from "@mantine/core";
import { IconAlertCircle, IconCalendarTime } from "@tabler/icons-react";
import { type ReactNode, useMemo } from "react";
import type { AutomationView } from "../../../../src/contract/automations.ts";
import type { Almanac } from "../../../../src/core/days/almanac.ts";
import { answerNext, type NextView } from "../../../../src/core/foresight/next.ts";
import type { JsonObject } from "../../../../src/core/json.ts";
import { InvalidInput, isError, type Problem } from "../../../../src/core/problem.ts";
import { findZone } from "../../../../src/core/time/zone.ts";
import { plural } from "../../../../src/core/wording.ts";
import { useVersion } from "../../automations/use-version.ts";
import { useAlmanac } from "../../calendars/use-almanac.ts";
import { Time } from "../../time/time.tsx";
import { viewerZone } from "../../time/viewer-zone.ts";
import { Loaded } from "../../ui/states.tsx";
import { Difference } from "../difference.tsx";
import { isSameDefinition } from "../draft/draft.ts";
import { useEditing } from "../editor-context.ts";
import { ProblemList } from "../problem-list.tsx";
import type { Saving } from "./use-saving.ts";

interface PublishDialogProps {
  automation: AutomationView;
  saving: Saving;
  onClose(): void;
}

export function PublishDialog({ automation, saving, onClose }: PublishDialogProps): ReactNode {
  const { definition, problems, showProblem } = useEditing();
  const { name, version, state } = automation;
  const live = useVersion(name, version);
  const errors = problems.filter(isError);
  const isRefused = errors.length > 0;
  const isLive = live.data !== undefined && isSameDefinition(live.data.definition as JsonObject, definition);
  const show = (problem: Problem): void => {
    onClose();
    showProblem(problem);
  };
  const difference = (before: unknown, caption: string): ReactNode => (
    <Difference before={before} after={definition} caption={caption} maxHeight="40vh" />
  );

  return (
    <Modal
      opened
      title={isRefused ? "This cannot be published yet" : "Publish this draft"}
      onClose={onClose}
      size={720}
    >
      <Stack>
        {isRefused && (
          <Alert color="red" icon={<IconAlertCircle />}>
            Fix {plural(errors.length, "error")} first.{" "}
            {version === null ? "You can save the draft as it is." : `Version ${version} stays live.`}
          </Alert>
        )}
        {!isRefused && (
          <Text size="sm">
            {isLive
              ? `This draft is the same as version ${version}, which is live. There is nothing to publish.`
              : consequences(version, state)}
          </Text>
        )}
        {!isRefused && !isLive && state !== "paused" && <FirstRun definition={definition} />}
        {problems.length > 0 && <ProblemList problems={isRefused ? errors : problems} onShow={show} isFramed />}
        {!isRefused && version === null && difference(undefined, "What goes live")}
        {!isRefused && version !== null && !isLive && (
          <Loaded query={live}>{(data) => difference(data.definition, `Changes from version ${version}`)}</Loaded>
        )}
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={onClose}>
            {isRefused || isLive ? "Back to the editor" : "Cancel"}
          </Button>
          <Button
            disabled={isRefused || isLive || (version !== null && live.data === undefined)}
            loading={saving.isBusy}
            onClick={() => saving.publish().then(onClose)}
          >
            Publish version {(version ?? 0) + 1}
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}

function consequences(version: number | null, state: AutomationView["state"]): string {
  if (version === null) return "The automation becomes active, and its trigger starts runs from now on.";
  const start = state === "paused" ? "The automation stays paused." : "New runs will use this draft.";
  return `${start} Runs that have begun finish on the version that they began with.`;
}

function FirstRun({ definition }: { definition: JsonObject }): ReactNode {
  const { almanac } = useAlmanac(definition);
  const next = useMemo(() => nextOf(definition, almanac), [definition, almanac]);
  const at = next?.occurrences[0]?.at;
  if (next === undefined || at === undefined) return null;
  return (
    <Alert icon={<IconCalendarTime />} title={next.description} role="note">
      Next run: <Time at={at} zone={findZone(next.timezone)} />
      {next.timezone !== viewerZone.name && (
        <div>
          Your time: <Time at={at} relative="none" />
        </div>
      )}
    </Alert>
  );
}

/** Undefined unless the trigger is a schedule. */
function nextOf(automation: JsonObject, almanac: Almanac): NextView | undefined {
  try {
    return answerNext({ automation, count: 1 }, Date.now(), almanac);
  } catch (error) {
    if (error instanceof InvalidInput) return undefined;
    throw error;
  }
}
