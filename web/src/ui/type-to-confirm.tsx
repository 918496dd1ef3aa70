import { Modal, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { refuseAt } from "../../../src/core/problem.ts";
import { FormFrame } from "./form-frame.tsx";
import { useForm } from "./use-form.ts";

interface TypeToConfirmProps<Result> {
  title: string;
  confirmLabel: string;
  /** What has to be typed. */
  name: string;
  onConfirm: () => Promise<Result>;
  onDone: (result: Result) => unknown;
  onClose: () => void;
  children: ReactNode;
}

/** Asks before much is removed for good. It is open for as long as it is rendered. */
export function TypeToConfirm<Result>({
  title,
  confirmLabel,
  name,
  onConfirm,
  onDone,
  onClose,
  children,
}: TypeToConfirmProps<Result>): ReactNode {
  const form = useForm(
    { typed: "" },
    async ({ typed }) => {
      if (typed.trim() !== name.trim()) refuseAt(["typed"], "invalid_field", "Type it exactly as it is written above.");
      return onConfirm();
    },
    onDone,
  );
  return (
    <Modal opened title={title} onClose={onClose}>
      <FormFrame form={form} submitLabel={confirmLabel} color="red" onCancel={onClose}>
        {children}
        <TextInput label={`To confirm, type ${name}`} autoComplete="off" data-autofocus {...form.field("typed")} />
      </FormFrame>
    </Modal>
  );
}
