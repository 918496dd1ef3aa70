import { Text } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { RunView } from "../../../src/core/run/view.ts";
import { api } from "../api/client.ts";
import { FormFrame } from "../ui/form-frame.tsx";
import { useForm } from "../ui/use-form.ts";
import { rememberRun } from "./use-run.ts";

/** The data is not sent from here, since the page has it only with its credentials masked. */
export function StartAgainForm({ run, onClose }: { run: RunView; onClose: () => void }): ReactNode {
  const navigate = useNavigate();
  const form = useForm(
    {},
    () => api.startRunAgain(run.id),
    (started) => {
      rememberRun(started);
      onClose();
      void navigate({ to: "/runs/$id", params: { id: started.id } });
    },
  );
  return (
    <FormFrame form={form} submitLabel="Start a new run" onCancel={onClose}>
      <Text size="sm">
        This starts a new run of the live version of {run.automation}, with this run's data and key. It begins at the
        first step, so actions that this run has carried out are carried out again.
      </Text>
    </FormFrame>
  );
}
