import { Text } from "@mantine/core";
import { IconAlarm } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api } from "../api/client.ts";
import { PermittedButton } from "../session/permitted-button.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { notifyFailure } from "../ui/notify.ts";
import { rememberRun } from "./use-run.ts";

/** Asks first only if the delay's window or its last instant speaks against it. */
export function WakeButton({ id, step }: { id: string; step: string }): ReactNode {
  const [doubt, setDoubt] = useState<{ seen: string; warnings: string[] }>();
  const wake = (seen: string): Promise<void> => api.wakeRun(id, { step: seen }).then(rememberRun);
  const attempt = useMutation({
    mutationFn: async (seen: string) => {
      const { warnings } = await api.getWakeWarnings(id);
      return warnings.length > 0 ? setDoubt({ seen, warnings }) : wake(seen);
    },
    onError: (error) => notifyFailure("The run was not woken", error),
  });
  return (
    <>
      <PermittedButton
        permission="operate"
        variant="default"
        leftSection={<IconAlarm size={16} />}
        loading={attempt.isPending}
        onClick={() => attempt.mutate(step)}
      >
        Wake now
      </PermittedButton>
      {doubt && (
        <ConfirmDialog
          title="Wake it now?"
          confirmLabel="Wake it anyway"
          onConfirm={() => wake(doubt.seen)}
          onClose={() => setDoubt(undefined)}
        >
          <Text size="sm">{doubt.warnings.join(" ")}</Text>
        </ConfirmDialog>
      )}
    </>
  );
}
