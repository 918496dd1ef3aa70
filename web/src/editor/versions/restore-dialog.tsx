import { Text } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import type { AutomationView } from "../../../../src/contract/automations.ts";
import { textOf } from "../../../../src/core/automation/written.ts";
import { api } from "../../api/client.ts";
import { hasStatus } from "../../api/failures.ts";
import { rememberAutomation } from "../../automations/use-automation.ts";
import { savedDraftOf } from "../../automations/written.ts";
import { storageKeysOf } from "../../session/draft-storage.ts";
import { useMembership } from "../../session/session.ts";
import { ConfirmDialog } from "../../ui/confirm-dialog.tsx";
import { notifyDone } from "../../ui/notify.ts";
import { Difference } from "../difference.tsx";
import { setLeftAt } from "../saving/kept-draft.ts";
import type { Entry } from "./entries.ts";

interface RestoreDialogProps {
  automation: AutomationView;
  entry: Entry;
  onClose(): void;
}

export function RestoreDialog({ automation, entry, onClose }: RestoreDialogProps): ReactNode {
  const [shown, setShown] = useState(automation);
  const { name, etag: ifMatch, draft_revision, has_unpublished_changes } = shown;
  const membership = useMembership();
  const navigate = useNavigate();
  const restore = async (): Promise<void> => {
    try {
      const restoring =
        entry.kind === "revision"
          ? api.restoreRevision(name, entry.number, { ifMatch })
          : api.saveDraft(name, textOf(entry), { ifMatch });
      rememberAutomation(await restoring);
    } catch (error) {
      // The dialog stays open, and then shows the difference from the newer draft.
      if (hasStatus(error, 412)) setShown(await api.getAutomation(name));
      throw error;
    }
    // The editor is to show what was restored, even if the saved draft said the same.
    for (const key of storageKeysOf(membership, name)) setLeftAt(key, undefined);
    notifyDone(`The draft is now a copy of ${entry.label}.`);
  };
  return (
    <ConfirmDialog
      title={`Restore ${entry.label} as the draft?`}
      confirmLabel="Restore as draft"
      onConfirm={restore}
      onDone={() => navigate({ to: "/automations/$name", params: { name } })}
      onClose={onClose}
    >
      <Text size="sm">
        {has_unpublished_changes && `The draft's unpublished changes are kept as revision ${draft_revision}. `}
        What is live stays as it is until you publish.
      </Text>
      <Difference before={savedDraftOf(shown)} after={entry} caption="Changes to the draft" maxHeight="40vh" />
    </ConfirmDialog>
  );
}
