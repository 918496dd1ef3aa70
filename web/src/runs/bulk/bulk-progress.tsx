import { Alert, Group, Progress, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { BulkJobView } from "../../../../src/contract/bulk.ts";
import { BULK_WORDS, refusalsInWords, runsHandled } from "../../../../src/contract/words.ts";
import { plural } from "../../../../src/core/wording.ts";
import { api } from "../../api/client.ts";
import { keys } from "../../api/keys.ts";
import { PermittedButton } from "../../session/permitted-button.tsx";
import { notifyFailure } from "../../ui/notify.ts";

const RECENT_JOBS = { limit: 10 };
const RUNNING_REFRESH_MS = 500;
const IDLE_REFRESH_MS = 10_000;

/** Every job that is running, whoever began it. Once seen, a job stays with its result until it is dismissed. */
export function BulkProgress({ startedId }: { startedId: string | undefined }): ReactNode {
  const [isShown, setShown] = useState<Record<string, boolean>>({});
  const { data, refetch } = useQuery({
    queryKey: keys.bulkJobs,
    queryFn: async () => (await api.bulk.list(RECENT_JOBS)).data as (BulkJobView & { id: string })[],
    refetchInterval: ({ state }) => (state.data?.some(isRunning) ? RUNNING_REFRESH_MS : IDLE_REFRESH_MS),
  });
  const stop = useMutation({
    mutationFn: (id: string) => api.bulk.stop(id).then(() => refetch()),
    onError: (error) => notifyFailure("The job was not stopped", error),
  });
  const unseen = data?.find((job) => !(job.id in isShown) && (isRunning(job) || job.id === startedId));
  if (unseen) setShown({ ...isShown, [unseen.id]: true });
  return data
    ?.filter(({ id }) => isShown[id])
    .map((job) => {
      const { id, action, filter, status, total, done } = job;
      const refusals = refusalsInWords(job);
      return (
        <Alert
          key={id}
          role="status"
          color={status === "running" ? "blue" : status === "stopped" || refusals.length > 0 ? "yellow" : "green"}
          py="xs"
          withCloseButton={status !== "running"}
          closeButtonLabel="Dismiss"
          onClose={() => setShown({ ...isShown, [id]: false })}
        >
          <Text size="sm" fw={600}>
            {BULK_WORDS[action].done} {done} of {plural(total, "run")}
            {filter.automation !== null && ` in ${filter.automation}`}
            {status === "running" ? " so far." : status === "stopped" ? ". The job was then stopped." : "."}
          </Text>
          {refusals.join(" ")}
          {status === "running" && (
            <Group mt={6}>
              <Progress flex={1} aria-label="Progress" value={(100 * runsHandled(job)) / total} />
              <PermittedButton permission="operate" variant="default" size="xs" onClick={() => stop.mutate(id)}>
                Stop
              </PermittedButton>
            </Group>
          )}
        </Alert>
      );
    });
}

function isRunning({ status }: BulkJobView): boolean {
  return status === "running";
}
