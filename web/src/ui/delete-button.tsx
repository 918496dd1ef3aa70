import { Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconTrash } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { PermittedButton } from "../session/permitted-button.tsx";
import { ConfirmDialog } from "./confirm-dialog.tsx";
import { notifyDone } from "./notify.ts";

interface DeleteButtonProps {
  noun: string;
  remove: () => Promise<unknown>;
  onDone: () => unknown;
  /** What goes with it, and what stays. */
  children: ReactNode;
}

/** For the page of what is deleted. */
export function DeleteButton({ noun, remove, onDone, children }: DeleteButtonProps): ReactNode {
  const [isAsking, { open, close }] = useDisclosure();
  return (
    <>
      <PermittedButton permission="administer" variant="default" leftSection={<IconTrash size={16} />} onClick={open}>
        Delete
      </PermittedButton>
      {isAsking && (
        <ConfirmDialog
          title={`Delete this ${noun}?`}
          confirmLabel={`Delete the ${noun}`}
          onConfirm={() => remove().then(() => notifyDone(`The ${noun} is deleted.`))}
          onDone={onDone}
          onClose={close}
        >
          <Text size="sm">{children}</Text>
        </ConfirmDialog>
      )}
    </>
  );
}
