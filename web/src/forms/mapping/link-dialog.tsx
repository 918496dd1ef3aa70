import { Modal, Textarea, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { z } from "zod";
import { eventFields } from "../../../../src/core/event/event.ts";
import { stringifyJson } from "../../../../src/core/json-text.ts";
import { refuseAt } from "../../../../src/core/problem.ts";
import { validOrThrow } from "../../../../src/core/schema/validate.ts";
import { readDocument } from "../../../../src/document/read.ts";
import { FormFrame } from "../../ui/form-frame.tsx";
import { useForm } from "../../ui/use-form.ts";
import classes from "../fields/fields.module.css";

interface Props {
  /** Gets the call of link(), without braces. */
  onInsert(expression: string): void;
  onClose(): void;
}

export function LinkDialog({ onInsert, onClose }: Props): ReactNode {
  const form = useForm({ label: "", type: "", data: "" }, async (typed) => linkCall(typed), onInsert);
  return (
    <Modal opened onClose={onClose} title="Add a link" returnFocus={false}>
      <FormFrame form={form} submitLabel="Add the link" onCancel={onClose}>
        <TextInput
          label="Label"
          description="The link's page shows it, above one button."
          placeholder="Approve the refund"
          data-autofocus
          {...form.field("label")}
        />
        <TextInput
          label="Event type"
          description="A later step can wait for it. Of a step's links, only the first that is used counts."
          placeholder="refund.decided"
          {...form.field("type")}
        />
        <Textarea
          label="Event data"
          description="What tells this answer from the others."
          placeholder="ok: true"
          autosize
          spellCheck={false}
          classNames={{ input: classes.code }}
          {...form.field("data")}
        />
      </FormFrame>
    </Modal>
  );
}

function linkCall({ label, type, data }: Record<"label" | "type" | "data", string>): string {
  if (label.trim() === "") refuseAt(["label"], "invalid_field", "Say what the link does.");
  const checked = validOrThrow(z.object({ type: eventFields.type }), { type });
  const { value, problems } = readDocument(data.trim() || "{}");
  if (problems[0]) refuseAt(["data"], "invalid_field", problems[0].message);
  return `link(${[checked.type, value ?? null, label.trim()].map((each) => stringifyJson(each)).join(", ")})`;
}
