import { Group, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { ScheduleView } from "../../../src/contract/schedules.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { queryClient } from "../api/query-client.ts";
import { PermittedButton } from "../session/permitted-button.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { notifyFailure } from "../ui/notify.ts";

interface ScheduleActionsProps {
  name: string;
  schedule: ScheduleView;
  onEdit: (schedule: ScheduleView) => void;
}

const SMALL = { variant: "default", size: "xs" };

export function ScheduleActions({ name, schedule, onEdit }: ScheduleActionsProps): ReactNode {
  const { key, state } = schedule;
  const [isDeleting, { open, close }] = useDisclosure();
  const refresh = (): Promise<void> => queryClient.invalidateQueries({ queryKey: keys.schedules(name) });
  const verb = state === "paused" ? "Resume" : "Pause";
  const toggle = useMutation({
    mutationFn: () => (state === "paused" ? api.resumeSchedule(name, key) : api.pauseSchedule(name, key)).then(refresh),
    onError: (error) => notifyFailure("The schedule was not changed", error),
  });
  return (
    <Group gap={6} justify="flex-end" wrap="nowrap">
      <PermittedButton permission="start" {...SMALL} aria-label={`Edit ${key}`} onClick={() => onEdit(schedule)}>
        Edit
      </PermittedButton>
      <PermittedButton
        permission="operate"
        {...SMALL}
        aria-label={`${verb} ${key}`}
        loading={toggle.isPending}
        onClick={() => toggle.mutate()}
      >
        {verb}
      </PermittedButton>
      <PermittedButton permission="start" {...SMALL} aria-label={`Delete ${key}`} onClick={open}>
        Delete
      </PermittedButton>
      {isDeleting && (
        <ConfirmDialog
          title={`Delete the schedule of ${key}?`}
          confirmLabel="Delete"
          onConfirm={() => api.deleteSchedule(name, key)}
          onDone={refresh}
          onClose={close}
        >
          <Text size="sm">It starts no more runs, and its data is gone. Runs that are active go on.</Text>
        </ConfirmDialog>
      )}
    </Group>
  );
}
