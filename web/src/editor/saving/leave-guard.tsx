import { Button, Group, Modal, Text } from "@mantine/core";
import { useBlocker } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { keep } from "./kept-draft.ts";

interface LeaveGuardProps {
  storageKey: string;
  /** Missing if the draft cannot be saved now. */
  onSave: (() => Promise<boolean>) | undefined;
  isUnsaved: boolean;
}

export function LeaveGuard({ storageKey, onSave, isUnsaved }: LeaveGuardProps): ReactNode {
  const { status, proceed, reset } = useBlocker({
    shouldBlockFn: ({ current, next }) => current.pathname !== next.pathname,
    disabled: !isUnsaved,
    withResolver: true,
  });
  if (status !== "blocked") return null;
  const discard = (): void => {
    keep(storageKey, undefined);
    proceed();
  };
  const save = async (): Promise<void> => ((await onSave?.()) ? discard() : reset());
  return (
    <Modal opened title="Leave with unsaved changes?" onClose={reset} size={500}>
      <Text size="sm">Your changes to this draft are not saved yet.</Text>
      <Group justify="flex-end" gap="xs" mt="lg">
        <Button variant="subtle" color="red" mr="auto" onClick={discard}>
          Discard and leave
        </Button>
        <Button variant="default" data-autofocus onClick={reset}>
          Keep editing
        </Button>
        {onSave && <Button onClick={save}>Save and leave</Button>}
      </Group>
    </Modal>
  );
}
