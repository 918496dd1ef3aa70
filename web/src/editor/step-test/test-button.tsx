import { Modal } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconSend } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { findStepType } from "../../../../src/core/steps/step-types.ts";
import { asText, asWord, valueAt } from "../../forms/written.ts";
import { PermittedButton } from "../../session/permitted-button.tsx";
import { useEditing } from "../editor-context.ts";
import { StepTest } from "./step-test.tsx";

/** Only an action has one. */
export function TestButton({ index }: { index: number }): ReactNode {
  const { definition } = useEditing();
  const [isOpen, { open, close }] = useDisclosure();
  const id = asText(valueAt(definition, ["steps", index, "id"]));
  const action = findStepType(asWord(valueAt(definition, ["steps", index, "type"])))?.action;
  if (!action) return null;
  return (
    <>
      <PermittedButton
        permission="edit"
        variant="default"
        size="xs"
        leftSection={<IconSend size={14} aria-hidden />}
        style={{ alignSelf: "flex-start" }}
        onClick={open}
      >
        Send a test
      </PermittedButton>
      <Modal
        opened={isOpen}
        onClose={close}
        title={`Send a test of “${id}”`}
        size={620}
        // The panel would take an Escape here for its own, and move the focus to the canvas.
        onKeyDown={(event) => event.key === "Escape" && event.stopPropagation()}
      >
        <StepTest id={id} action={action} onClose={close} />
      </Modal>
    </>
  );
}
