import { Modal, TextInput } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import type { ReactNode } from "react";
import type { ConnectionView } from "../../../../src/contract/connections.ts";
import { api } from "../../api/client.ts";
import { PermittedButton } from "../../session/permitted-button.tsx";
import { useMembership } from "../../session/session.ts";
import { FormFrame } from "../../ui/form-frame.tsx";
import { notifyDone } from "../../ui/notify.ts";
import { useForm } from "../../ui/use-form.ts";
import { ROW_BUTTON } from "../named-list.tsx";

export function TestButton({ connection }: { connection: ConnectionView }): ReactNode {
  const [isOpen, { open, close }] = useDisclosure();
  const title = `Send a test through ${connection.name}`;
  return (
    <>
      <PermittedButton {...ROW_BUTTON} aria-label={title} onClick={open}>
        Send a test
      </PermittedButton>
      <Modal opened={isOpen} onClose={close} title={title}>
        <TestForm connection={connection} onClose={close} />
      </Modal>
    </>
  );
}

function TestForm({ connection, onClose }: { connection: ConnectionView; onClose: () => void }): ReactNode {
  const isMail = connection.type === "smtp";
  const { email } = useMembership().person;
  const form = useForm({ to: isMail ? email : "" }, async ({ to }) => {
    const { error } = await api.testConnection(connection.name, to);
    if (error) throw new Error(error.message);
    notifyDone(`The ${isMail ? "mail server" : "provider"} took the test for ${to}.`);
    onClose();
  });
  return (
    <FormFrame form={form} submitLabel="Send" onCancel={onClose}>
      <TextInput
        label="To"
        description={isMail ? "A real mail goes to this address." : "A real text message goes to this number."}
        placeholder={isMail ? "ada@example.com" : "+4915112345678"}
        data-autofocus
        {...form.field("to")}
      />
    </FormFrame>
  );
}
