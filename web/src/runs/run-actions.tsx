import { Group, Modal, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconBan, IconCalendarTime, IconPlayerPlay, IconRefresh } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { RunView } from "../../../src/core/run/view.ts";
import { api } from "../api/client.ts";
import { PermittedButton } from "../session/permitted-button.tsx";
import { useNow } from "../time/use-now.ts";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { ButtonLink } from "../ui/link.tsx";
import { notifyFailure } from "../ui/notify.ts";
import { MoveWakeForm } from "./move-wake-form.tsx";
import { StartAgainForm } from "./start-again-form.tsx";
import { UpgradeButton } from "./upgrade-button.tsx";
import { failedToStart, rememberRun } from "./use-run.ts";
import { WakeButton } from "./wake-button.tsx";

const LOOK = { permission: "operate", variant: "default" } as const;

export function RunActions({ run }: { run: RunView }): ReactNode {
  const { id, status, waiting, finished_at, deadline } = run;
  const [isMoving, moving] = useDisclosure();
  const [isCancelling, cancelling] = useDisclosure();
  const [isRepeating, repeating] = useDisclosure();
  const isPastDeadline = useNow((now) => now >= Date.parse(deadline));
  const retry = useMutation({
    mutationFn: () => api.retryRun(id),
    onSuccess: rememberRun,
    onError: (error) => notifyFailure("The run was not retried", error),
  });
  const { event_id: eventId } = run.trigger;
  if (failedToStart(run)) {
    return (
      eventId !== null && (
        <ButtonLink to="/events/$id" params={{ id: eventId }}>
          Open its event to replay it
        </ButtonLink>
      )
    );
  }
  return (
    <Group gap="xs">
      {waiting && waiting.reason !== "event" && waiting.reason !== "children" && (
        <>
          <WakeButton id={id} step={waiting.step} />
          <PermittedButton {...LOOK} leftSection={<IconCalendarTime size={16} />} onClick={moving.open}>
            Move
          </PermittedButton>
        </>
      )}
      {status !== "succeeded" && status !== "expired" && !isPastDeadline && <UpgradeButton run={run} />}
      {finished_at === null && (
        <PermittedButton {...LOOK} leftSection={<IconBan size={16} />} onClick={cancelling.open}>
          Cancel
        </PermittedButton>
      )}
      {finished_at !== null && (
        <PermittedButton {...LOOK} leftSection={<IconPlayerPlay size={16} />} onClick={repeating.open}>
          Start again with this data
        </PermittedButton>
      )}
      {(status === "failed" || status === "cancelled") && (
        <PermittedButton
          permission="operate"
          disabledReason={isPastDeadline ? "Its deadline has passed. Start it again." : undefined}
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
      <Modal opened={isRepeating} onClose={repeating.close} title="Start again with this data?">
        <StartAgainForm run={run} onClose={repeating.close} />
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
            {waiting?.reason === "children" && " The runs that it waits for are cancelled too."}
          </Text>
        </ConfirmDialog>
      )}
    </Group>
  );
}
