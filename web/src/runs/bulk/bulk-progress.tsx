import { Alert, Group, Progress, Text } from "@mantine/core";
import { useLocalStorage } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { BulkJobView } from "../../../../src/contract/bulk.ts";
import { BULK_WORDS, refusalsInWords, runsHandled } from "../../../../src/contract/words.ts";
import { DAY } from "../../../../src/core/time/units.ts";
import { plural } from "../../../../src/core/wording.ts";
import { api } from "../../api/client.ts";
import { keys } from "../../api/keys.ts";
import { PermittedButton } from "../../session/permitted-button.tsx";
import { Time } from "../../time/time.tsx";
import { notifyFailure } from "../../ui/notify.ts";

const RECENT_JOBS = { limit: 10 };
const RESULTS_SHOWN = 3;
const DISMISSALS_KEPT = 100;
const RUNNING_REFRESH_MS = 500;
const IDLE_REFRESH_MS = 10_000;

type Job = BulkJobView & { id: string };

/** Every job that is running, whoever began it, and the last results of the past day until they are dismissed. */
export function BulkProgress({ automation }: { automation: string | undefined }): ReactNode {
  const [dismissed, setDismissed] = useLocalStorage<string[]>({
    key: "belfry.dismissed-jobs",
    defaultValue: [],
    getInitialValueInEffect: false,
  });
  const { data, refetch } = useQuery({
    queryKey: keys.bulkJobs,
    queryFn: async () => (await api.listBulkJobs(RECENT_JOBS)).data as Job[],
    refetchInterval: ({ state }) => (state.data?.some(isRunning) ? RUNNING_REFRESH_MS : IDLE_REFRESH_MS),
  });
  const stop = useMutation({
    mutationFn: (id: string) => api.stopBulkJob(id).then(() => refetch()),
    onError: (error) => notifyFailure("The job was not stopped", error),
  });
  const jobs = data?.filter(({ filter }) => !automation || [automation, null].includes(filter.automation)) ?? [];
  const results = jobs.filter(hasEndedLately).slice(0, RESULTS_SHOWN);
  return [...jobs.filter(isRunning), ...results]
    .filter(({ id }) => !dismissed.includes(id))
    .map((job) => {
      const { id, action, filter, status, total, done, finished_at } = job;
      const refusals = refusalsInWords(job);
      return (
        <Alert
          key={id}
          role="status"
          color={status === "running" ? "blue" : status === "stopped" || refusals.length > 0 ? "yellow" : "green"}
          py="xs"
          withCloseButton={status !== "running"}
          closeButtonLabel="Dismiss"
          onClose={() => setDismissed([id, ...dismissed].slice(0, DISMISSALS_KEPT))}
        >
          <Text size="sm" fw={600}>
            {BULK_WORDS[action].done} {done} of {plural(total, "run")}
            {filter.automation !== null && ` in ${filter.automation}`}
            {status === "running" ? " so far." : status === "stopped" ? ". The job was then stopped." : "."}
          </Text>
          {refusals.join(" ")}
          {finished_at && (
            <Text size="xs" c="dimmed">
              Ended <Time at={finished_at} />
            </Text>
          )}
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

function hasEndedLately({ finished_at }: BulkJobView): boolean {
  return finished_at !== null && Date.parse(finished_at) > Date.now() - DAY;
}
