import { Combobox, Group, Modal, Text, TextInput, useCombobox } from "@mantine/core";
import { IconSearch } from "@tabler/icons-react";
import { type ReactNode, useEffect, useState } from "react";
import type { StepKind } from "../forms/step-kind.ts";
import { STEP_KINDS } from "../forms/step-kinds.ts";
import classes from "./editor.module.css";
import { PartIcon } from "./parts.tsx";

interface StepPickerProps {
  onPick(type: string): void;
  onClose(): void;
}

export function StepPicker(props: StepPickerProps): ReactNode {
  return (
    <Modal opened title="Add a step" onClose={props.onClose} returnFocus={false} size={460}>
      <Kinds {...props} />
    </Modal>
  );
}

function Kinds({ onPick, onClose }: StepPickerProps): ReactNode {
  const [search, setSearch] = useState("");
  const store = useCombobox({ opened: true });
  const kinds = kindsMatching(search);
  const best = kinds[0];
  const { selectFirstOption } = store;
  useEffect(() => {
    if (best) selectFirstOption();
  }, [best, selectFirstOption]);

  return (
    <Combobox store={store} onOptionSubmit={onPick} classNames={{ option: classes.option }}>
      <Combobox.EventsTarget>
        <TextInput
          aria-label="Search for a type of step"
          placeholder="Search"
          leftSection={<IconSearch size={16} />}
          data-autofocus
          value={search}
          onChange={({ target }) => setSearch(target.value)}
          onKeyDown={({ key }) => key === "Escape" && onClose()}
        />
      </Combobox.EventsTarget>
      <Combobox.Options mt="sm" aria-label="Types of step">
        {kinds.map((kind) => (
          <Combobox.Option key={kind.type} value={kind.type}>
            <Group gap="sm" wrap="nowrap">
              <PartIcon look={kind} size={34} />
              <div>
                <Text size="sm" fw={600}>
                  {kind.label}
                </Text>
                <Text size="xs" c="dimmed">
                  {kind.description}
                </Text>
              </div>
            </Group>
          </Combobox.Option>
        ))}
      </Combobox.Options>
      {kinds.length === 0 && <Combobox.Empty>No type of step matches.</Combobox.Empty>}
    </Combobox>
  );
}

/** Those that match by name come before those that match only by description. */
function kindsMatching(search: string): StepKind[] {
  const has = (text: string): boolean => text.toLowerCase().includes(search.trim().toLowerCase());
  const named = STEP_KINDS.filter(({ type, label }) => has(type) || has(label));
  return [...new Set([...named, ...STEP_KINDS.filter(({ description }) => has(description))])];
}
