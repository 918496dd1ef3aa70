import { Group, Modal, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconAlarm, IconBan, IconCalendarTime, IconRefresh } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { RunView } from "../../../src/core/run/view.ts";
import { api } from "../api/client.ts";
import { PermittedButton } from "../session/permitted-button.tsx";
import { useNow } from "../time/use-now.ts";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { notifyFailure } from "../ui/notify.ts";
import { MoveWakeForm } from "./move-wake-form.tsx";
import { rememberRun } from "./use-run.ts";

const LOOK = { permission: "operate", variant: "default" } as const;

export function RunActions({ run }: { run: RunView }): ReactNode {
  const { id, status, waiting, finished_at, deadline } = run;
  const [isMoving, moving] = useDisclosure();
  const [isCancelling, cancelling] = useDisclosure();
  const isPastDeadline = useNow((now) => now >= Date.parse(deadline));
  const wake = useMutation({
    mutationFn: () => api.wakeRun(id),
    onSuccess: rememberRun,
    onError: (error) => notifyFailure("The run was not woken", error),
  });
  const retry = useMutation({
    mutationFn: () => api.retryRun(id),
    onSuccess: rememberRun,
    onError: (error) => notifyFailure("The run was not retried", error),
  });
  return (
    <Group gap="xs">
      {waiting && waiting.reason !== "event" && (
        <>
          <PermittedButton
            {...LOOK}
            leftSection={<IconAlarm size={16} />}
            loading={wake.isPending}
            onClick={() => wake.mutate()}
          >
            Wake now
          </PermittedButton>
          <PermittedButton {...LOOK} leftSection={<IconCalendarTime size={16} />} onClick={moving.open}>
            Move
          </PermittedButton>
        </>
      )}
      {finished_at === null && (
        <PermittedButton {...LOOK} leftSection={<IconBan size={16} />} onClick={cancelling.open}>
          Cancel
        </PermittedButton>
      )}
      {(status === "failed" || status === "cancelled") && (
        <PermittedButton
          permission="operate"
          disabledReason={isPastDeadline ? "Its deadline has passed. Start a new run." : undefined}
          leftSection={<IconRefresh size={16} />}
          loading={retry.isPending}
          onClick={() => retry.mutate()}
        >
          Retry from where it stopped
        </PermittedButton>
      )}
      <Modal opened={isMoving} onClose={moving.close} title="Move the wake time">
        <MoveWakeForm run={run} onClose={moving.close} />
      </Modal>
      {isCancelling && (
        <ConfirmDialog
          title="Cancel this run?"
          confirmLabel="Cancel the run"
          onConfirm={() => api.cancelRun(id).then(rememberRun)}
          onClose={cancelling.close}
        >
          <Text size="sm">
            No further step starts, and an action under way is not called back. Until its deadline, the run can be
            retried from where it stopped.
          </Text>
        </ConfirmDialog>
      )}
    </Group>
  );
}
