import { Modal, TextInput } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import type { ReactNode } from "react";
import type { ConnectionView } from "../../../../src/contract/connections.ts";
import { STEP_TYPE_OF } from "../../../../src/core/resources/connection.ts";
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

const TESTS = {
  email: { label: "To", does: "A real mail goes to this address.", example: "ada@example.com", taker: "mail server" },
  sms: { label: "To", does: "A real text message goes to this number.", example: "+4915112345678", taker: "provider" },
  http: { label: "Path", does: "A real GET goes to this path, after the base URL.", example: "/me", taker: "API" },
};

function TestForm({ connection, onClose }: { connection: ConnectionView; onClose: () => void }): ReactNode {
  const { label, does, example, taker } = TESTS[STEP_TYPE_OF[connection.type]];
  const { email } = useMembership().person;
  const form = useForm(
    { to: connection.type === "smtp" ? email : "" },
    async ({ to }) => {
      const { error } = await api.testConnection(connection.name, { to });
      if (error) throw new Error(error.message);
      notifyDone(`The ${taker} took the test for ${to}.`);
    },
    onClose,
  );
  return (
    <FormFrame form={form} submitLabel="Send" onCancel={onClose}>
      <TextInput label={label} description={does} placeholder={example} data-autofocus {...form.field("to")} />
    </FormFrame>
  );
}
