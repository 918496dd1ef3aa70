import { Modal } from "@mantine/core";
import { type ReactNode, useEffect, useState } from "react";
import { FormFrame } from "./form-frame.tsx";
import { useForm } from "./use-form.ts";

interface ConfirmDialogProps {
  title: string;
  confirmLabel: string;
  /** The dialog closes when this resolves, and shows why if it rejects. */
  onConfirm: () => Promise<unknown>;
  /** What follows, unless the dialog was closed before the answer came. */
  onDone?: () => unknown;
  onClose: () => void;
  children: ReactNode;
}

/** Asks before something that cannot be undone. It is open for as long as it is rendered. */
export function ConfirmDialog({
  title,
  confirmLabel,
  onConfirm,
  onDone,
  onClose,
  children,
}: ConfirmDialogProps): ReactNode {
  const form = useForm(
    {},
    () => onConfirm(),
    async () => {
      await onDone?.();
      onClose();
    },
  );
  // Mantine gives the focus back when a dialog closes, but not when it is removed.
  const [opener] = useState(document.activeElement as HTMLElement | null);
  useEffect(() => () => opener?.focus(), [opener]);
  return (
    <Modal opened title={title} onClose={onClose}>
      <FormFrame form={form} submitLabel={confirmLabel} color="red" onCancel={onClose}>
        {children}
      </FormFrame>
    </Modal>
  );
}
