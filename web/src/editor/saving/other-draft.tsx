import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { PermittedButton } from "../../session/permitted-button.tsx";
import { Difference } from "../difference.tsx";
import { type Draft, writtenOf } from "../draft/draft.ts";
import { useEditing } from "../editor-context.ts";

/** Work that the editor does not show, and offers to bring back. */
export interface OtherDraft {
  draft: Draft;
  /** Why it is not shown. */
  notice: string;
  /** As in "revision 3". */
  label: string;
  onDismiss(): void;
  /** Set if only the browser has it. */
  onDiscard?(): void;
}

interface OtherDraftDialogProps {
  other: OtherDraft;
  shown: Draft;
  onClose(): void;
}

export function OtherDraftDialog({ other, shown, onClose }: OtherDraftDialogProps): ReactNode {
  const { commands } = useEditing();
  const finish = (): void => {
    other.onDiscard?.();
    other.onDismiss();
    onClose();
  };
  const bringBack = (): void => {
    commands.replace(other.draft);
    finish();
  };
  return (
    <Modal opened title={`Bring back ${other.label}?`} onClose={onClose} size={720}>
      <Stack>
        <Text size="sm">This replaces what the editor shows, and can be undone. Nothing is saved until you save.</Text>
        <Difference
          before={writtenOf(shown)}
          after={writtenOf(other.draft)}
          caption={`From this draft to ${other.label}`}
          maxHeight="45vh"
        />
        <Group justify="flex-end" gap="xs">
          {other.onDiscard && (
            <Button variant="subtle" color="red" mr="auto" onClick={finish}>
              Discard them
            </Button>
          )}
          <Button variant="default" data-autofocus onClick={onClose}>
            Cancel
          </Button>
          <PermittedButton permission="edit" onClick={bringBack}>
            Bring back
          </PermittedButton>
        </Group>
      </Stack>
    </Modal>
  );
}
