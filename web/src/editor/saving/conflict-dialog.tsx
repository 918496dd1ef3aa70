import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { byWhom } from "../../../../src/contract/words.ts";
import { savedDraftOf } from "../../automations/written.ts";
import { PermittedButton } from "../../session/permitted-button.tsx";
import { useMembership } from "../../session/session.ts";
import { Difference } from "../difference.tsx";
import { type Draft, writtenOf } from "../draft/draft.ts";
import type { Rival } from "./use-base.ts";
import type { Saving } from "./use-saving.ts";

export function rivalInWords(rival: Rival): string {
  if (rival === "deleted") return "The automation has been deleted meanwhile.";
  return `Revision ${rival.draft_revision} has been saved${byWhom(rival.draft_saved_by)} meanwhile.`;
}

interface ConflictDialogProps {
  draft: Draft;
  saving: Saving;
  /** Why the draft cannot be saved now. */
  obstacle: string | undefined;
}

export function ConflictDialog({ draft, saving, obstacle }: ConflictDialogProps): ReactNode {
  const { rival, isComparing, isBusy, setComparing, overwriteRival, acceptRival } = saving;
  const { person } = useMembership();
  if (rival === undefined || !isComparing) return null;
  const isDeleted = rival === "deleted";
  const close = (): void => setComparing(false);
  const isOwn = !isDeleted && rival.draft_saved_by?.id === person.id;
  const title = isDeleted
    ? "This automation was deleted"
    : isOwn
      ? "You saved this draft elsewhere"
      : "Someone else saved this draft";
  return (
    <Modal opened title={title} onClose={close} size={isDeleted ? "md" : 720}>
      <Stack>
        <Text size="sm">
          {isDeleted
            ? "Your draft is still here. You can save it as a new automation with the same name."
            : `${rivalInWords(rival)} Choose which draft to go on with. The other is kept as a revision, under Versions.`}
        </Text>
        {!isDeleted && (
          <Difference
            before={savedDraftOf(rival)}
            after={writtenOf(draft)}
            caption="From their draft to yours"
            maxHeight="45vh"
          />
        )}
        <Group justify="flex-end" gap="xs">
          <Button variant="subtle" color="gray" mr="auto" data-autofocus onClick={close}>
            Decide later
          </Button>
          {!isDeleted && (
            <Button variant="default" disabled={isBusy} onClick={() => acceptRival(rival)}>
              Use theirs
            </Button>
          )}
          <PermittedButton permission="edit" disabledReason={obstacle} loading={isBusy} onClick={overwriteRival}>
            {isDeleted ? "Save as new" : "Replace theirs with mine"}
          </PermittedButton>
        </Group>
      </Stack>
    </Modal>
  );
}
