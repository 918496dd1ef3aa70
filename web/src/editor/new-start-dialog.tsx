import { Button, Group, Modal, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { nameOf, stepsOf } from "./draft/paths.ts";
import { useEditing } from "./editor-context.ts";

/** Asks before the first step is deleted with no next step to take its place. */
export function NewStartDialog({ onClose }: { onClose(): void }): ReactNode {
  const { definition, commands } = useEditing();
  const steps = stepsOf(definition);
  const [first, second] = steps.map(nameOf);
  const closingAfter = (act: () => void) => (): void => {
    act();
    onClose();
  };
  return (
    <Modal opened title={`Delete “${first}”?`} onClose={onClose} size={540}>
      <Text size="sm">
        No step comes next after it. Without it, every run would start at “{second}”, which now runs only on a side
        path, or never.
      </Text>
      <Group justify="flex-end" gap="xs" mt="lg">
        <Button variant="default" mr="auto" data-autofocus onClick={onClose}>
          Cancel
        </Button>
        <Button variant="default" onClick={closingAfter(() => commands.setField(["steps"], []))}>
          Delete all {steps.length} steps
        </Button>
        <Button onClick={closingAfter(() => commands.remove(0))}>Start at “{second}”</Button>
      </Group>
    </Modal>
  );
}
