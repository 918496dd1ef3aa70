import { Stack, Text } from "@mantine/core";
import { IconAlertCircle, IconAlertTriangle, IconInfoCircle } from "@tabler/icons-react";
import type { ReactNode } from "react";
import classes from "./fields.module.css";

const TONES = {
  error: { color: "red", Icon: IconAlertCircle },
  warning: { color: "orange", Icon: IconAlertTriangle },
  info: { color: "blue", Icon: IconInfoCircle },
};

interface Props {
  tone: keyof typeof TONES;
  title?: string;
  children: ReactNode;
}

export function Notice({ tone, title, children }: Props): ReactNode {
  const { color, Icon } = TONES[tone];
  return (
    <div className={classes.notice} role="note" style={{ "--tone": `var(--mantine-color-${color}-6)` } as object}>
      <Icon size={16} aria-hidden />
      <Stack gap={6} align="flex-start" miw={0}>
        {title && (
          <Text inherit fw={600}>
            {title}
          </Text>
        )}
        {children}
      </Stack>
    </div>
  );
}
