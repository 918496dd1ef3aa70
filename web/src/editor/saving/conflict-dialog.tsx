import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { JsonObject } from "../../../../src/core/json.ts";
import { PermittedButton } from "../../session/permitted-button.tsx";
import { Difference } from "../difference.tsx";
import type { Saving } from "./use-saving.ts";

interface ConflictDialogProps {
  definition: JsonObject;
  saving: Saving;
  /** Why the draft cannot be saved now. */
  obstacle: string | undefined;
}

export function ConflictDialog({ definition, saving, obstacle }: ConflictDialogProps): ReactNode {
  const { rival, isComparing, isBusy, setComparing, overwriteRival, revert } = saving;
  if (rival === undefined || !isComparing) return null;
  const isDeleted = rival === "deleted";
  const close = (): void => setComparing(false);
  const title = isDeleted ? "Someone else deleted this automation" : "Someone else saved this draft";
  return (
    <Modal opened title={title} onClose={close} size={isDeleted ? "md" : 720}>
      <Stack>
        <Text size="sm">
          {isDeleted
            ? "Your draft is still here. You can save it as a new automation with the same name."
            : "Nothing has been overwritten, and your changes are still here. Choose which draft to go on with."}
        </Text>
        {!isDeleted && (
          <Difference
            before={rival.definition}
            after={definition}
            caption="From their draft to yours"
            maxHeight="45vh"
          />
        )}
        <Group justify="flex-end" gap="xs">
          <Button variant="subtle" color="gray" mr="auto" data-autofocus onClick={close}>
            Decide later
          </Button>
          {!isDeleted && (
            <Button variant="default" onClick={revert}>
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
