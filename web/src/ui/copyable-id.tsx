import { Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { CopyIcon } from "./copy-icon.tsx";

export function CopyableId({ id }: { id: string }): ReactNode {
  return (
    <Group gap={4} wrap="nowrap" align="flex-start">
      <Text ff="monospace" fz={12} lh="22px">
        {id}
      </Text>
      <CopyIcon text={id} label="Copy the id" />
    </Group>
  );
}
