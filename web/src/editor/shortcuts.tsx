import { Group, Kbd, Modal, Stack, Text, Title } from "@mantine/core";
import { useOs } from "@mantine/hooks";
import type { ReactNode } from "react";

const SHORTCUTS: Record<string, [deed: string, keys: string][]> = {
  "On the canvas": [
    ["Follow the flow up or down", "↑ ↓"],
    ["Go through every step in turn", "← →"],
    ["Go to the trigger, or to the last step", "Home End"],
    ["Edit the selected step", "Enter"],
    ["Add a step after it", "A"],
    ["Re-route its paths, or add a step on one", "P"],
    ["Move it up or down", "Alt ↑ ↓"],
    ["Delete it", "Delete"],
  ],
  Anywhere: [
    ["Go from a form back to the canvas", "Esc"],
    ["Undo", "Mod Z"],
    ["Redo", "Mod Shift Z"],
    ["Save", "Mod S"],
    ["Show or hide the preview", "Mod Enter"],
    ["Show these shortcuts", "?"],
  ],
  "In the YAML": [["Leave the text, where Tab indents", "Esc Tab"]],
};

export function Shortcuts({ onClose }: { onClose(): void }): ReactNode {
  const modifier = useOs() === "macos" ? "⌘" : "Ctrl";
  return (
    <Modal opened title="Keyboard shortcuts" onClose={onClose} size={480}>
      <Stack gap="lg">
        {Object.entries(SHORTCUTS).map(([heading, rows]) => (
          <Stack key={heading} gap={6}>
            <Title order={3} fz="xs" c="dimmed">
              {heading}
            </Title>
            {rows.map(([deed, keys]) => (
              <Group key={deed} gap={4} wrap="nowrap">
                <Text size="sm" flex={1}>
                  {deed}
                </Text>
                {keys.split(" ").map((key) => (
                  <Kbd key={key}>{key === "Mod" ? modifier : key}</Kbd>
                ))}
              </Group>
            ))}
          </Stack>
        ))}
      </Stack>
    </Modal>
  );
}
