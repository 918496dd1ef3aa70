import { Alert, Group, Progress, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { backfillInWords } from "../../../src/contract/words.ts";
import { HOUR } from "../../../src/core/time/units.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { PermittedButton } from "../session/permitted-button.tsx";
import { TextLink } from "../ui/link.tsx";
import { notifyFailure } from "../ui/notify.ts";

const RECENT = { limit: 10 };
const RUNNING_REFRESH_MS = 1000;
const IDLE_REFRESH_MS = 10_000;

/** Every backfill that is running, and the last one for an hour after its end. */
export function BackfillProgress({ name }: { name: string }): ReactNode {
  const { data = [], refetch } = useQuery({
    queryKey: [...keys.backfills(name), "recent"],
    queryFn: async () => (await api.listBackfills(name, RECENT)).data,
    refetchInterval: ({ state }) =>
      state.data?.some(({ status }) => status === "running") ? RUNNING_REFRESH_MS : IDLE_REFRESH_MS,
  });
  const stop = useMutation({
    mutationFn: (id: string) => api.stopBackfill(name, id).then(() => refetch()),
    onError: (error) => notifyFailure("The backfill was not stopped", error),
  });
  const shown = data.filter(
    ({ finished_at }, index) => finished_at === null || (index === 0 && Date.parse(finished_at) > Date.now() - HOUR),
  );
  return shown.map((backfill) => {
    const { id, key, status, total, started, skipped, runs } = backfill;
    const hasTrouble = status === "stopped" || runs.failed || runs.expired;
    return (
      <Alert
        key={id}
        role="status"
        radius={0}
        py="xs"
        color={status === "running" ? "blue" : hasTrouble ? "yellow" : "green"}
      >
        <Text size="sm" style={{ overflowWrap: "anywhere" }}>
          <b>Backfill{key !== null && ` of ${key}`}.</b> {backfillInWords(backfill)}{" "}
          {started > 0 && (
            <TextLink to="/automations/$name/runs" params={{ name }} search={{ parent: id }} underline="always">
              Show its runs
            </TextLink>
          )}
        </Text>
        {status === "running" && (
          <Group mt={6}>
            <Progress flex={1} aria-label="Progress of the backfill" value={(100 * (started + skipped)) / total} />
            <PermittedButton permission="operate" variant="default" size="xs" onClick={() => stop.mutate(id)}>
              Stop
            </PermittedButton>
          </Group>
        )}
      </Alert>
    );
  });
}
