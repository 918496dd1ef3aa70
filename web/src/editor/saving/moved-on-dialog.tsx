import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { AutomationView } from "../../../../src/contract/automations.ts";
import type { Written } from "../../../../src/core/automation/written.ts";
import { useVersion } from "../../automations/use-version.ts";
import { writtenIn } from "../../automations/written.ts";
import { PermittedButton } from "../../session/permitted-button.tsx";
import { Loaded } from "../../ui/states.tsx";
import { Difference } from "../difference.tsx";
import type { Saving } from "./use-saving.ts";

/** Says that the live version has moved on since the draft's edits began, if it has. */
export function movedOnInWords({ version, draft_base_version: base }: AutomationView): string | undefined {
  if (version === base) return undefined;
  const origin = base === null ? "before anything was published" : `from version ${base}`;
  return `The live version has moved on to version ${version}. This draft began ${origin}.`;
}

interface MovedOnDialogProps {
  automation: AutomationView;
  written: Written;
  saving: Saving;
  onClose(): void;
}

export function MovedOnDialog({ automation, written, saving, onClose }: MovedOnDialogProps): ReactNode {
  const { name, version, draft_base_version: baseVersion } = automation;
  const [live, base] = [useVersion(name, version), useVersion(name, baseVersion)];
  const difference = (before: Written, after: Written, caption: string): ReactNode => (
    <Difference before={before} after={after} caption={caption} maxHeight="22vh" />
  );
  const differences = (published: Written): ReactNode =>
    baseVersion === null ? (
      difference(published, written, `From version ${version} to this draft`)
    ) : (
      <Loaded query={base}>
        {(origin) => (
          <>
            {difference(writtenIn(origin), published, `Published since: version ${baseVersion} to ${version}`)}
            {difference(writtenIn(origin), written, `Edited here: version ${baseVersion} to this draft`)}
          </>
        )}
      </Loaded>
    );

  return (
    <Modal opened title="The live version has moved on" onClose={onClose} size={720}>
      <Stack>
        <Text size="sm">
          Publishing this draft replaces all of version {version}. Copy into the draft what should stay, or discard the
          draft and go on from version {version}.
        </Text>
        <Loaded query={live}>{(data) => differences(writtenIn(data))}</Loaded>
        <Group justify="flex-end" gap="xs">
          <PermittedButton
            permission="edit"
            variant="default"
            disabled={live.data === undefined}
            loading={saving.isBusy}
            onClick={() => saving.discard().then(onClose)}
          >
            Discard the draft
          </PermittedButton>
          <Button data-autofocus onClick={onClose}>
            Keep the draft
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
