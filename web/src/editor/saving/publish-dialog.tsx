import { Alert, Button, Group, Modal, Stack, Text } from "@mantine/core";
import { IconAlertCircle, IconCalendarTime, IconGitBranch, IconUsers } from "@tabler/icons-react";
import { type ReactNode, useMemo, useState } from "react";
import type { AutomationView } from "../../../../src/contract/automations.ts";
import { isSameDefinition, type Written } from "../../../../src/core/automation/written.ts";
import type { DayLists } from "../../../../src/core/days/day-lists.ts";
import { answerNext, type NextView } from "../../../../src/core/foresight/next.ts";
import type { JsonObject } from "../../../../src/core/json.ts";
import { InvalidInput, isError, type Problem } from "../../../../src/core/problem.ts";
import { findZone } from "../../../../src/core/time/zone.ts";
import { plural } from "../../../../src/core/wording.ts";
import { originInWords } from "../../automations/states.ts";
import { useVersion } from "../../automations/use-version.ts";
import { writtenIn } from "../../automations/written.ts";
import { useDayLists } from "../../calendars/use-day-lists.ts";
import { asObject } from "../../forms/written.ts";
import { Time } from "../../time/time.tsx";
import { viewerZone } from "../../time/viewer-zone.ts";
import { Loaded } from "../../ui/states.tsx";
import { Difference } from "../difference.tsx";
import { useEditing } from "../editor-context.ts";
import { ProblemList } from "../problem-list.tsx";
import { rivalInWords } from "./conflict-dialog.tsx";
import { movedOnInWords } from "./moved-on-dialog.tsx";
import { UpgradeOffer, upgradeActiveRuns } from "./upgrade-offer.tsx";
import type { Saving } from "./use-saving.ts";

interface PublishDialogProps {
  automation: AutomationView;
  written: Written;
  saving: Saving;
  onClose(): void;
}

export function PublishDialog({ automation, written, saving, onClose }: PublishDialogProps): ReactNode {
  const { definition, problems, showProblem } = useEditing();
  // What is reviewed stays as it is shown, whatever others save or publish meanwhile.
  const [reviewed] = useState(automation);
  const { name, version, state } = reviewed;
  const { rival, isUnsaved } = saving;
  const live = useVersion(name, version);
  const errors = problems.filter(isError);
  const isRefused = errors.length > 0;
  const published = useMemo(() => live.data && writtenIn(live.data), [live.data]);
  const runsTheSame = published !== undefined && isSameDefinition(published.definition, definition);
  const isRetired = state === "retired";
  const isLive = runsTheSame && published.yaml === written.yaml && !isRetired;
  const isOutdated = rival !== undefined && !isUnsaved;
  const movedOn = movedOnInWords(reviewed);
  const [upgradesRuns, setUpgradesRuns] = useState(false);
  const publish = async (): Promise<void> => {
    const isPublished = await saving.publish(version);
    onClose();
    if (isPublished && upgradesRuns) await upgradeActiveRuns(name);
  };
  const show = (problem: Problem): void => {
    onClose();
    showProblem(problem);
  };
  const difference = (before: Written | undefined, caption: string): ReactNode => (
    <Difference before={before} after={written} caption={caption} maxHeight="40vh" />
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
            {version === null
              ? "You can save the draft as it is."
              : isRetired
                ? "It stays retired."
                : `Version ${version} stays live.`}
          </Alert>
        )}
        {!isRefused && (
          <Text size="sm">
            {isLive
              ? `This draft is the same as version ${version}, which is live. There is nothing to publish.`
              : runsTheSame && !isRetired
                ? `Only comments differ. Version ${version} takes them, and keeps its number.`
                : consequences(version, state)}
          </Text>
        )}
        {!isRefused && !isLive && !isRetired && reviewed.owner !== null && (
          <Alert color="yellow" icon={<IconGitBranch />} role="note">
            {originInWords(reviewed)}
          </Alert>
        )}
        {rival && (
          <Alert color="yellow" icon={<IconUsers />}>
            {rivalInWords(rival)} That is not shown here. Go back to the editor, and review it first.
          </Alert>
        )}
        {!isRefused && !isLive && movedOn && (
          <Alert color="yellow" icon={<IconGitBranch />} role="note">
            {movedOn} Check below that it undoes nothing that should stay.
          </Alert>
        )}
        {!isRefused && !isLive && state !== "paused" && <FirstRun definition={definition} />}
        {!isRefused && version !== null && !runsTheSame && (
          <UpgradeOffer name={name} isChosen={upgradesRuns} onChange={setUpgradesRuns} />
        )}
        {problems.length > 0 && <ProblemList problems={isRefused ? errors : problems} onShow={show} isFramed />}
        {!isRefused && version === null && difference(undefined, "What goes live")}
        {!isRefused && version !== null && !isLive && (
          <Loaded query={live}>{() => difference(published, `Changes from version ${version}`)}</Loaded>
        )}
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={onClose}>
            {isRefused || isLive || rival ? "Back to the editor" : "Cancel"}
          </Button>
          <Button
            disabled={isRefused || isLive || isOutdated || (version !== null && live.data === undefined)}
            loading={saving.isBusy}
            onClick={publish}
          >
            {runsTheSame && isRetired
              ? `Bring back version ${version}`
              : runsTheSame && !isLive
                ? "Publish the comments"
                : `Publish version ${(version ?? 0) + 1}`}
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}

function consequences(version: number | null, state: AutomationView["state"]): string {
  if (version === null) return "The automation becomes active, and its trigger starts runs from now on.";
  if (state === "retired")
    return "The automation comes back, and no longer belongs to a deploy. If it was paused, it stays so.";
  const start = state === "paused" ? "The automation stays paused." : "New runs will use this draft.";
  return `${start} Runs that have begun finish on their own version, unless you upgrade them.`;
}

function FirstRun({ definition }: { definition: JsonObject }): ReactNode {
  const { dayLists } = useDayLists(definition);
  const next = useMemo(() => nextOf(definition, dayLists), [definition, dayLists]);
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

/** Undefined unless the trigger is a schedule with ticks of its own. */
function nextOf(automation: JsonObject, dayLists: DayLists): NextView | undefined {
  if (asObject(automation.trigger).keyed === true) return undefined;
  try {
    return answerNext({ automation, count: 1 }, Date.now(), dayLists);
  } catch (error) {
    if (error instanceof InvalidInput) return undefined;
    throw error;
  }
}
