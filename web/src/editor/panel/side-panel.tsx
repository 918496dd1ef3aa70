import { Box, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";
import classes from "../editor.module.css";
import { type Look, PartIcon } from "../parts.tsx";

interface SidePanelProps {
  look: Look;
  title: string;
  subtitle: string;
  action?: ReactNode;
  children: ReactNode;
}

export function SidePanel({ look, title, subtitle, action, children }: SidePanelProps): ReactNode {
  return (
    <>
      <div className={classes.panelHead}>
        <PartIcon look={look} />
        <Box flex={1} miw={0}>
          <Title order={2} lineClamp={1} fz="0.9375rem">
            {title}
          </Title>
          <Text size="xs" c="dimmed" truncate>
            {subtitle}
          </Text>
        </Box>
        {action}
      </div>
      <div className={classes.panelBody}>{children}</div>
    </>
  );
}
