import { Modal } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconPlus } from "@tabler/icons-react";
import { lazy, type ReactNode, Suspense } from "react";
import { fetchCode } from "../api/fetch-code.ts";
import { PermittedButton } from "../session/permitted-button.tsx";
import { LoadingState } from "../ui/states.tsx";

// It brings the YAML reader and the whole schema, which the list does not need.
const NewAutomationForm = lazy(async () => ({
  default: (await fetchCode(() => import("./new-automation-form.tsx"))).NewAutomationForm,
}));

export function NewAutomationButton({ label = "New automation" }: { label?: string }): ReactNode {
  const [isOpen, { open, close }] = useDisclosure();
  return (
    <>
      <PermittedButton permission="edit" leftSection={<IconPlus size={16} />} onClick={open}>
        {label}
      </PermittedButton>
      <Modal opened={isOpen} onClose={close} title="New automation" size="44rem">
        <Suspense fallback={<LoadingState />}>
          <NewAutomationForm onCancel={close} />
        </Suspense>
      </Modal>
    </>
  );
}
