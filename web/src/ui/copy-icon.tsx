import { ActionIcon, Tooltip } from "@mantine/core";
import { useClipboard } from "@mantine/hooks";
import { IconCheck, IconCopy } from "@tabler/icons-react";
import type { ReactNode } from "react";

export function CopyIcon({ text, label }: { text: string; label: string }): ReactNode {
  const { copy, copied, error } = useClipboard();
  // Browsers give no clipboard to a page that came over plain HTTP from another machine.
  const hint = error ? "The browser refused. Select the text and copy it." : copied ? "Copied" : label;
  return (
    <Tooltip label={hint}>
      <ActionIcon variant="subtle" color="gray" size={26} aria-label={label} onClick={() => copy(text)}>
        {copied ? <IconCheck size={15} /> : <IconCopy size={15} />}
      </ActionIcon>
    </Tooltip>
  );
}
