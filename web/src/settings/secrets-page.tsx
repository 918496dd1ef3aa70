import { Code, Textarea, TextInput } from "@mantine/core";
import { IconLock } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { SecretView } from "../../../src/contract/resources.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { Time } from "../time/time.tsx";
import type { Column } from "../ui/data-table.tsx";
import { FormFrame } from "../ui/form-frame.tsx";
import { CODE_INPUT } from "../ui/json-textarea.tsx";
import { notifyWarning } from "../ui/notify.ts";
import { useForm } from "../ui/use-form.ts";
import { type ItemFormProps, NamedList } from "./named-list.tsx";

const COLUMNS: Column<SecretView>[] = [
  { title: "Secret", cell: ({ name }) => <b>{name}</b> },
  {
    title: "Last set",
    needsTitle: true,
    width: "14rem",
    cell: ({ updated_at }) => <Time at={updated_at} relative="below" />,
  },
];

export function SecretsPage(): ReactNode {
  return (
    <NamedList
      noun="secret"
      title="Secrets"
      description="Stored encrypted. Nobody can read one back, and it shows in no run."
      icon={IconLock}
      whenEmpty={
        <>
          Keep tokens and passwords here. An action uses one as <Code>{"{{ secrets.NAME }}"}</Code>.
        </>
      }
      whenDeleted="Its value cannot be brought back. A secret that a live version or an active run needs is not deleted."
      queryKey={keys.secrets}
      list={(page) => api.listSecrets(page)}
      remove={(name) => api.deleteSecret(name)}
      columns={COLUMNS}
      Form={SecretForm}
    />
  );
}

function SecretForm({ item, save, onClose }: ItemFormProps<SecretView>): ReactNode {
  const form = useForm(
    { name: item?.name ?? "", value: "" },
    ({ name, value }) =>
      save(name, async (checked, guard) => {
        const { warning } = await api.setSecret(checked, { value: value.replace(/\n$/, "") }, guard);
        if (warning) notifyWarning("Saved, but check its value", warning);
      }),
    onClose,
  );
  return (
    <FormFrame form={form} submitLabel="Save" onCancel={onClose}>
      {!item && <TextInput label="Name" placeholder="Such as API_TOKEN" data-autofocus {...form.field("name")} />}
      {/* A password input would drop the line breaks of a pasted key. */}
      <Textarea
        label={item ? "New value" : "Value"}
        description="It is not shown again."
        autosize
        maxRows={8}
        spellCheck={false}
        autoComplete="off"
        styles={CODE_INPUT}
        data-autofocus
        {...form.field("value")}
      />
    </FormFrame>
  );
}
