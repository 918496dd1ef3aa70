import { Button, Group, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import type { ReactNode } from "react";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";

interface RemoveButtonProps {
  /** As in "Revoke". */
  verb: string;
  /** What it removes, as in "the key deploy". */
  what: string;
  onConfirm: () => Promise<unknown>;
  /** What follows from it. */
  children: ReactNode;
}

/** For a row of a list. It asks first. */
export function RemoveButton({ verb, what, onConfirm, children }: RemoveButtonProps): ReactNode {
  const [isAsking, { open, close }] = useDisclosure();
  return (
    <Group justify="flex-end">
      <Button variant="default" size="xs" aria-label={`${verb} ${what}`} onClick={open}>
        {verb}
      </Button>
      {isAsking && (
        <ConfirmDialog title={`${verb} ${what}?`} confirmLabel={verb} onConfirm={onConfirm} onClose={close}>
          <Text size="sm">{children}</Text>
        </ConfirmDialog>
      )}
    </Group>
  );
}
