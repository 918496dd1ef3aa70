import { Group, Stack, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { Panel, usePageTitle } from "../ui/page.tsx";

interface EntryCardProps {
  title: string;
  description?: ReactNode;
  footer?: ReactNode;
  children?: ReactNode;
}

/** The frame of the pages that come before a sign-in. */
export function EntryCard({ title, description, footer, children }: EntryCardProps): ReactNode {
  usePageTitle(title);
  return (
    <Stack component="main" maw={432} mx="auto" px="md" pt="12dvh" pb="xl" gap="lg">
      <Group justify="center" gap={10} fz={22} fw={650}>
        <img src="/favicon.svg" alt="" width={38} height={38} />
        Belfry
      </Group>
      <Panel>
        <Stack p={28} style={{ overflowWrap: "anywhere" }}>
          <div>
            <Title order={1}>{title}</Title>
            <Text c="dimmed" size="sm" mt={6}>
              {description}
            </Text>
          </div>
          {children}
        </Stack>
      </Panel>
      <Text c="dimmed" size="xs" ta="center">
        {footer}
      </Text>
    </Stack>
  );
}
