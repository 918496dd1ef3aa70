import { Alert, Group, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { AutomationView } from "../../../src/contract/automations.ts";
import { replayedInWords } from "../../../src/contract/words.ts";
import { plural } from "../../../src/core/wording.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { whyNoRuns } from "../automations/states.ts";
import { PermittedButton } from "../session/permitted-button.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { notifyDone } from "../ui/notify.ts";

const PAUSED_REFRESH_MS = 3000;

/** Shows only if events came during a pause and have not been replayed. */
export function MissedEvents({ automation: { name, state } }: { automation: AutomationView }): ReactNode {
  const [isAsking, { open, close }] = useDisclosure();
  const { data, refetch } = useQuery({
    queryKey: [...keys.missedEvents(name), state],
    queryFn: () => api.countMissedEvents(name),
    enabled: state !== "draft",
    refetchInterval: state === "paused" && PAUSED_REFRESH_MS,
  });
  if (!data?.count) return null;
  const events = plural(data.count, "event");
  async function replay(): Promise<void> {
    notifyDone(replayedInWords(await api.replayMissedEvents(name)).join(" "));
    await refetch();
  }
  return (
    <Alert role="note" color="yellow" py={6} mt="xs">
      <Group justify="space-between" gap="xs">
        <Text size="sm">{events} came while this was paused, and started nothing.</Text>
        <PermittedButton
          permission="operate"
          variant="default"
          size="xs"
          disabledReason={whyNoRuns(state)}
          onClick={open}
        >
          Replay
        </PermittedButton>
      </Group>
      {isAsking && (
        <ConfirmDialog title={`Replay ${events}?`} confirmLabel={`Replay ${events}`} onConfirm={replay} onClose={close}>
          <Text size="sm">
            Each starts a real run of the live version, in the order in which they came. Those that a later event has
            cancelled or replaced are left out.
          </Text>
        </ConfirmDialog>
      )}
    </Alert>
  );
}
