import { ActionIcon, Group, Tooltip } from "@mantine/core";
import { IconArrowDown, IconArrowUp, IconTrash } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { movesOf } from "../draft/moves.ts";
import { useEditing } from "../editor-context.ts";

export function StepActions({ index }: { index: number }): ReactNode {
  const { definition, commands, removeStep, focus } = useEditing();
  const { up, down } = movesOf(definition, index);
  const actions = [
    { label: "Move this step up", icon: IconArrowUp, act: up && (() => commands.move(index, up)) },
    { label: "Move this step down", icon: IconArrowDown, act: down && (() => commands.move(index, down)) },
    { label: "Delete this step", icon: IconTrash, act: () => removeStep(index) },
  ];
  return (
    <Group gap={0} wrap="nowrap">
      {actions.map(({ label, icon: Picture, act }) => (
        <Tooltip key={label} label={label}>
          <ActionIcon
            variant="subtle"
            color="gray"
            size="lg"
            bg={act ? undefined : "transparent"}
            aria-label={label}
            disabled={!act}
            onClick={() => {
              focus("canvas");
              act?.();
            }}
          >
            <Picture size={18} />
          </ActionIcon>
        </Tooltip>
      ))}
    </Group>
  );
}
