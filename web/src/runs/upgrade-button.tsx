import { Text } from "@mantine/core";
import { IconArrowBigUpLines } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { useState } from "react";
import type { RunView } from "../../../src/core/run/view.ts";
import { api } from "../api/client.ts";
import { useAutomation } from "../automations/use-automation.ts";
import { PermittedButton } from "../session/permitted-button.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { rememberRun } from "./use-run.ts";

/** Shown while the run could still go on, and a newer version is live. */
export function UpgradeButton({ run }: { run: RunView }): ReactNode {
  const [asked, setAsked] = useState<number>();
  const { data } = useAutomation(run.automation);
  const live = data?.version ?? 0;
  return (
    <>
      {live > (run.version as number) && (
        <PermittedButton
          permission="operate"
          variant="default"
          leftSection={<IconArrowBigUpLines size={16} />}
          onClick={() => setAsked(live)}
        >
          Upgrade to version {live}
        </PermittedButton>
      )}
      {asked !== undefined && (
        <ConfirmDialog
          title={`Upgrade this run to version ${asked}?`}
          confirmLabel="Upgrade the run"
          onConfirm={() => api.upgradeRun(run.id, { version: asked }).then(rememberRun)}
          onClose={() => setAsked(undefined)}
        >
          <Text size="sm">
            It keeps its step, its wake time and its deadline, and goes on by version {asked}. No finished step runs
            again.
            {run.finished_at !== null && " It stays as it is until you retry it."}
          </Text>
        </ConfirmDialog>
      )}
    </>
  );
}
