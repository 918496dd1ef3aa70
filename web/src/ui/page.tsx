import { Box, Group, Stack, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import type { ReactNode } from "react";
import classes from "./page.module.css";

export function usePageTitle(title: string): void {
  useDocumentTitle(`${title} · Belfry`);
}

/** The margins and the greatest width of a page that scrolls. */
export function Page({ children }: { children: ReactNode }): ReactNode {
  return <Stack className={classes.page}>{children}</Stack>;
}

interface HeadingProps {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
}

/** Also names the browser's tab. */
export function PageHeading({ title, description, actions }: HeadingProps): ReactNode {
  usePageTitle(title);
  return (
    <Group justify="space-between">
      <div>
        <Title order={1}>{title}</Title>
        {description && (
          <Text c="dimmed" size="sm" mt={2}>
            {description}
          </Text>
        )}
      </div>
      {actions}
    </Group>
  );
}

interface PanelProps extends Partial<HeadingProps> {
  /** For content that is not a list with its own margins. */
  isPadded?: boolean;
  children: ReactNode;
}

export function Panel({ title, description, actions, isPadded, children }: PanelProps): ReactNode {
  return (
    <section className={classes.panel} aria-label={title}>
      {title && (
        <Group className={classes.panelHead} justify="space-between" gap="xs">
          <Box flex="1 1 12rem">
            <Title order={2} fz="0.9375rem">
              {title}
            </Title>
            {description && (
              <Text c="dimmed" size="xs" mt={2}>
                {description}
              </Text>
            )}
          </Box>
          {actions}
        </Group>
      )}
      {isPadded ? <Box p="md">{children}</Box> : children}
    </section>
  );
}

export function PanelFoot({ children }: { children: ReactNode }): ReactNode {
  return (
    <Group className={classes.panelFoot} justify="space-between" gap="xs">
      {children}
    </Group>
  );
}

/** A main part and a narrow one beside it, or below it in a small window. */
export function MainAndSide({ children }: { children: [ReactNode, ReactNode] }): ReactNode {
  return <div className={classes.columns}>{children}</div>;
}
