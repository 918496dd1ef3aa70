import { Checkbox, Group, Modal, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconBolt, IconPlayerPause, IconPlayerPlay, IconTrash } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import type { AutomationView } from "../../../src/contract/automations.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { queryClient } from "../api/query-client.ts";
import { storageKeysOf } from "../session/draft-storage.ts";
import { PermittedButton } from "../session/permitted-button.tsx";
import { useMembership } from "../session/session.ts";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { notifyDone, notifyFailure } from "../ui/notify.ts";
import { StartRunForm } from "./start-run-form.tsx";
import { whyNoRuns } from "./states.ts";
import { rememberAutomation } from "./use-automation.ts";

const LOOK = { variant: "default", size: "xs", fz: 13 } as const;

export function AutomationActions({ automation }: { automation: AutomationView }): ReactNode {
  const { name, state } = automation;
  const [isStarting, starting] = useDisclosure();
  const [isDeleting, deleting] = useDisclosure();
  const isPaused = state === "paused";
  const toggle = useMutation({
    mutationFn: () => (isPaused ? api.resumeAutomation(name) : api.pauseAutomation(name)),
    onSuccess: (changed) => {
      rememberAutomation(changed);
      notifyDone(changed.state === "paused" ? "Paused. Runs under way go on." : "Resumed, from now on.");
    },
    onError: (error) => notifyFailure(isPaused ? "It was not resumed" : "It was not paused", error),
  });
  return (
    <Group gap="xs">
      <PermittedButton
        {...LOOK}
        permission="start"
        disabledReason={whyNoRuns(state)}
        leftSection={<IconBolt size={15} />}
        onClick={starting.open}
      >
        Start a run
      </PermittedButton>
      <PermittedButton
        {...LOOK}
        permission="operate"
        disabledReason={isPaused ? undefined : whyNoRuns(state)}
        leftSection={isPaused ? <IconPlayerPlay size={15} /> : <IconPlayerPause size={15} />}
        loading={toggle.isPending}
        onClick={() => toggle.mutate()}
      >
        {isPaused ? "Resume" : "Pause"}
      </PermittedButton>
      <PermittedButton {...LOOK} permission="edit" px={7} aria-label="Delete automation" onClick={deleting.open}>
        <IconTrash size={15} />
      </PermittedButton>
      <Modal opened={isStarting} onClose={starting.close} title="Start a run" size="lg">
        <StartRunForm automation={automation} onCancel={starting.close} />
      </Modal>
      {isDeleting && <DeleteDialog name={name} onClose={deleting.close} />}
    </Group>
  );
}

function DeleteDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const navigate = useNavigate();
  const membership = useMembership();
  const [cancelRuns, setCancelRuns] = useState(false);
  async function remove(): Promise<void> {
    await api.deleteAutomation(name, { cancel_runs: cancelRuns });
    for (const key of storageKeysOf(membership, name)) localStorage.removeItem(key);
    queryClient.removeQueries({ queryKey: keys.automationList });
    notifyDone(`Deleted ${name}.`);
  }
  async function leave(): Promise<void> {
    await navigate({ to: "/automations", ignoreBlocker: true });
    queryClient.removeQueries({ queryKey: keys.automation(name) });
  }
  return (
    <ConfirmDialog title={`Delete ${name}?`} confirmLabel="Delete" onConfirm={remove} onDone={leave} onClose={onClose}>
      <Text size="sm">Its draft and all its versions are deleted for good. To only stop new runs, pause it.</Text>
      <Checkbox
        label="Cancel its active runs"
        description="Without this, it is not deleted while any run is queued, running or waiting."
        checked={cancelRuns}
        onChange={(event) => setCancelRuns(event.currentTarget.checked)}
      />
    </ConfirmDialog>
  );
}
