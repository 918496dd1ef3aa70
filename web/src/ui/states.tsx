import { Button, Center, Loader, Stack, Text, ThemeIcon } from "@mantine/core";
import { type Icon, IconAlertTriangle, IconInbox } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { explainFailure } from "../api/failures.ts";

export function LoadingState(): ReactNode {
  return (
    <Center py={64} flex={1} role="status" aria-label="Loading">
      <Loader size="sm" />
    </Center>
  );
}

interface EmptyStateProps {
  title: string;
  icon?: Icon;
  color?: string;
  /** Why it is empty, or what to do about it. */
  children?: ReactNode;
  action?: ReactNode;
}

export function EmptyState({ title, icon: Picture = IconInbox, color, children, action }: EmptyStateProps): ReactNode {
  return (
    <Stack align="center" gap={6} py={48} px="md" ta="center">
      <ThemeIcon variant="light" color={color} size={44} radius="xl" mb={6}>
        <Picture size={22} stroke={1.7} />
      </ThemeIcon>
      <Text fw={600}>{title}</Text>
      <Text component="div" c="dimmed" size="sm" maw={440} mb="xs" style={{ overflowWrap: "anywhere" }}>
        {children}
      </Text>
      {action}
    </Stack>
  );
}

export function ErrorState({ error, onRetry }: { error: unknown; onRetry?: () => void }): ReactNode {
  const retry = onRetry && (
    <Button variant="default" onClick={() => onRetry()}>
      Try again
    </Button>
  );
  return (
    <div role="alert">
      <EmptyState title="This could not be loaded" icon={IconAlertTriangle} color="red" action={retry}>
        {explainFailure(error)}
      </EmptyState>
    </div>
  );
}

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: unknown; refetch: () => unknown };
  children: (data: Data) => ReactNode;
}

/** Data that has once arrived stays on the page when a refresh fails, and so does any work in progress on it. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <ErrorState error={query.error} onRetry={query.refetch} /> : <LoadingState />;
}
