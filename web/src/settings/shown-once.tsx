import { Button, Code, Stack, Text, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { CopyIcon } from "../ui/copy-icon.tsx";
import { notifyWarning } from "../ui/notify.ts";
import { ignoreSecondClick } from "../ui/single-click.ts";

interface ShownOnceProps {
  label: string;
  value: string;
  onDone: () => void;
  children: ReactNode;
}

/** A new key or link, of which the server keeps only a hash. */
export function ShownOnce({ label, value, onDone, children }: ShownOnceProps): ReactNode {
  return (
    <Stack>
      <Text size="sm">{children}</Text>
      <TextInput
        label={label}
        description="Copy it now. It is shown only this once."
        readOnly
        autoFocus
        value={value}
        onFocus={(event) => event.currentTarget.select()}
        styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)", fontSize: "0.8125rem" } }}
        rightSection={<CopyIcon text={value} label="Copy" />}
      />
      <Button ml="auto" onClickCapture={ignoreSecondClick} onClick={onDone}>
        Done
      </Button>
    </Stack>
  );
}

/** For one that comes when its dialog has been closed. */
export function notifyShownOnce(title: string, value: string): void {
  notifyWarning(
    title,
    <>
      It is shown only this once: <Code style={{ overflowWrap: "anywhere" }}>{value}</Code>
      <CopyIcon text={value} label="Copy" />
    </>,
  );
}
