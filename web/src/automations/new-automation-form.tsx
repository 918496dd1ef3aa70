import { Radio, SimpleGrid, Text, TextInput } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { automationName, nameFrom } from "../../../src/core/automation/name.ts";
import { refuseAt } from "../../../src/core/problem.ts";
import { api } from "../api/client.ts";
import { hasStatus } from "../api/failures.ts";
import { FormFrame } from "../ui/form-frame.tsx";
import { useForm } from "../ui/use-form.ts";
import classes from "./new-automation-form.module.css";
import { BLANK, STARTERS } from "./starters.ts";
import { rememberAutomation } from "./use-automation.ts";

export function NewAutomationForm({ onCancel }: { onCancel: () => void }): ReactNode {
  const navigate = useNavigate();
  const [starter, setStarter] = useState(BLANK);
  const form = useForm(
    { title: "", name: "" },
    async (values) => {
      const name = checkedName(values.name.trim());
      const definition = { name, title: values.title.trim() || undefined, ...starter.definition };
      try {
        rememberAutomation(await api.saveDraft(name, definition, { ifNoneMatch: "*" }));
      } catch (error) {
        if (hasStatus(error, 412))
          refuseAt(["name"], "name_taken", `There is already a "${name}". Choose another name.`);
        throw error;
      }
      return name;
    },
    (name) => navigate({ to: "/automations/$name", params: { name } }),
  );
  const [title, name] = [form.field("title"), form.field("name")];

  // Each suggestion follows its source only until the person has written their own.
  function changeTitle(text: string): void {
    title.onChange(text);
    if (name.value === nameFrom(title.value)) name.onChange(nameFrom(text));
  }
  function changeStarter(id: string): void {
    const chosen = STARTERS.find((each) => each.id === id) ?? BLANK;
    setStarter(chosen);
    if (title.value === starter.title) changeTitle(chosen.title);
  }

  return (
    <FormFrame form={form} submitLabel="Create" onCancel={onCancel}>
      <TextInput
        label="Title"
        placeholder="Weekday reminder"
        autoFocus
        data-autofocus
        {...title}
        onChange={(event) => changeTitle(event.currentTarget.value)}
      />
      <TextInput
        label="Name"
        description="Used in addresses and commands, and cannot be changed later. Small letters, digits and hyphens."
        placeholder="weekday-reminder"
        {...name}
      />
      <Radio.Group label="Start from" value={starter.id} onChange={changeStarter}>
        <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="xs" mt={6}>
          {STARTERS.map(({ id, label, description }) => (
            <Radio.Card key={id} value={id} className={classes.starter}>
              <Radio.Indicator size="xs" mt={2} />
              <div>
                <Text size="sm" fw={550}>
                  {label}
                </Text>
                <Text size="xs" c="dimmed">
                  {description}
                </Text>
              </div>
            </Radio.Card>
          ))}
        </SimpleGrid>
      </Radio.Group>
    </FormFrame>
  );
}

function checkedName(name: string): string {
  if (name === "") refuseAt(["name"], "invalid_field", 'Give it a name, such as "weekday-reminder".');
  const [issue] = automationName.safeParse(name).error?.issues ?? [];
  return issue ? refuseAt(["name"], "invalid_field", issue.message) : name;
}
