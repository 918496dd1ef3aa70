import { Code, Text, Textarea, TextInput } from "@mantine/core";
import { IconVariable } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { VariableView } from "../../../src/contract/resources.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { type Column, Remark } from "../ui/data-table.tsx";
import { FormFrame } from "../ui/form-frame.tsx";
import { useForm } from "../ui/use-form.ts";
import { type ItemFormProps, NamedList } from "./named-list.tsx";

const COLUMNS: Column<VariableView>[] = [
  { title: "Variable", width: "28%", cell: ({ name }) => <b>{name}</b> },
  {
    title: "Value",
    cell: ({ value }) =>
      value === "" ? (
        <Remark>Empty</Remark>
      ) : (
        <Text inherit lineClamp={3}>
          {value}
        </Text>
      ),
  },
];

export function VariablesPage(): ReactNode {
  return (
    <NamedList
      noun="variable"
      title="Variables"
      description="Plain settings that every automation and every member can read."
      icon={IconVariable}
      whenEmpty={
        <>
          Keep a base URL or a sender's name in one place. A step uses it as <Code>{"{{ vars.NAME }}"}</Code>.
        </>
      }
      whenDeleted="Steps that read it fail from now on, in active runs too."
      queryKey={keys.variables}
      list={(page) => api.listVariables(page)}
      remove={(name) => api.deleteVariable(name)}
      columns={COLUMNS}
      Form={VariableForm}
    />
  );
}

function VariableForm({ item, save, onClose }: ItemFormProps<VariableView>): ReactNode {
  const form = useForm(
    { name: item?.name ?? "", value: item?.value ?? "" },
    ({ name, value }) => save(name, (checked, guard) => api.setVariable(checked, { value }, guard)),
    onClose,
  );
  return (
    <FormFrame form={form} submitLabel="Save" onCancel={onClose}>
      {!item && <TextInput label="Name" placeholder="Such as base_url" data-autofocus {...form.field("name")} />}
      <Textarea
        label="Value"
        description="It shows in runs' histories. For a token or a password, add a secret instead."
        autosize
        maxRows={8}
        data-autofocus
        {...form.field("value")}
      />
    </FormFrame>
  );
}
