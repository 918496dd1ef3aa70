// Lists that are searched by typing. Text that names a choice takes it, and any other is pending.
import { type ComboboxItem, MultiSelect, type MultiSelectProps, Select, type SelectProps } from "@mantine/core";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import { quote } from "../../../../src/core/wording.ts";
import { usePending } from "./pending.ts";

function searchable(text: string): string {
  return text.normalize("NFD").replace(/\p{M}/gu, "").replaceAll("_", " ").trim().toLowerCase();
}

export interface Choice extends ComboboxItem {
  /** What else it is called in full. */
  aliases?: string[];
}

function isNamedBy({ label, aliases = [] }: Choice, text: string): boolean {
  return [label, ...aliases].some((name) => searchable(name) === text);
}

/** Enter takes the first, so "send" must come before "send_again". */
export function matchesOf(choices: Choice[], search: string): Choice[] {
  const text = searchable(search);
  const [named, others]: [Choice[], Choice[]] = [[], []];
  for (const choice of choices) {
    if (isNamedBy(choice, text)) named.push(choice);
    else if (searchable(choice.label).includes(text)) others.push(choice);
  }
  return [...named, ...others];
}

/** The choice that the text names in full, if there is just one. */
export function choiceNamed(choices: Choice[], search: string): Choice | undefined {
  const text = searchable(search);
  const named = choices.filter((choice) => !choice.disabled && isNamedBy(choice, text));
  return named.length === 1 ? named[0] : named.find(({ label }) => label === search.trim());
}

function choiceOnTab({ key }: KeyboardEvent, choices: Choice[], search: string | undefined): Choice | undefined {
  if (key !== "Tab" || !search?.trim()) return undefined;
  const matches = matchesOf(choices, search).filter(({ disabled }) => !disabled);
  return choiceNamed(matches, search) ?? (matches.length === 1 ? matches[0] : undefined);
}

function notChosen(text: string): string {
  return `${quote(text.trim())} is not chosen yet. Choose from the list, or press Esc.`;
}

interface Searched {
  /** Of the draft's field, if it stands for one. */
  path?: string;
  choices: Choice[];
}

const MOST_OFFERED = 100;

interface OneProps extends Searched, Omit<SelectProps, "data" | "onChange"> {
  value: string | null;
  onChange(value: string): void;
}

export function SearchSelect({ path = "", choices, value, onChange, error, ...shown }: OneProps): ReactNode {
  const pending = usePending<string>(path, "search");
  // "Bahia" is a choice on the way to "Bahia Banderas", so the text stays as typed while the field has the focus.
  const [typed, setTyped] = useState<{ text: string; over: string | null }>();
  const search = typed?.text ?? pending.typed;
  // A new value would make the list forget which choice Enter takes.
  const valueBefore = typed ? typed.over : value;
  const take = (chosen: string | null): void => {
    pending.release();
    if (chosen !== null && chosen !== value) onChange(chosen);
  };
  const choose = (chosen: string | null): void => {
    setTyped(undefined);
    take(chosen);
  };
  const type = (text: string): void => {
    const named = choiceNamed(choices, text);
    setTyped({ text, over: valueBefore });
    if (named || text.trim() === "") take(named?.value ?? null);
    else pending.hold(text, notChosen(text));
  };
  return (
    <Select
      {...shown}
      searchable
      allowDeselect={false}
      selectFirstOptionOnChange={search !== undefined}
      data={choices}
      limit={MOST_OFFERED}
      filter={({ limit }) => matchesOf(choices, search ?? "").slice(0, limit)}
      value={valueBefore}
      searchValue={search ?? choices.find((choice) => choice.value === value)?.label ?? ""}
      onInput={({ currentTarget }) => type(currentTarget.value)}
      onOptionSubmit={choose}
      onKeyDown={(event) => {
        const choice = choiceOnTab(event, choices, search);
        if (choice) choose(choice.value);
        else if (event.key === "Escape") choose(pending.typed === undefined ? null : valueBefore);
      }}
      onFocus={({ target }) => target.select()}
      onBlur={() => setTyped(undefined)}
      error={pending.message ?? error}
    />
  );
}

interface ManyProps extends Required<Searched>, Omit<MultiSelectProps, "data" | "onChange"> {
  label: string;
  value: string[];
  onChange(values: string[]): void;
}

export function SearchMultiSelect({ path, choices, value, onChange, error, ...shown }: ManyProps): ReactNode {
  const pending = usePending<string>(path, shown.label);
  const search = pending.typed ?? "";
  const choose = (chosen: string[]): void => {
    pending.release();
    onChange(chosen);
  };
  return (
    <MultiSelect
      {...shown}
      searchable
      selectFirstOptionOnChange={search !== ""}
      data={choices}
      limit={MOST_OFFERED}
      filter={({ options, limit }) => matchesOf(options as Choice[], search).slice(0, limit)}
      value={value}
      onChange={choose}
      searchValue={search}
      onInput={({ currentTarget: { value: text } }) => (text ? pending.hold(text, notChosen(text)) : pending.release())}
      onKeyDown={(event) => {
        const choice = choiceOnTab(event, choices, search);
        if (choice) choose([...new Set([...value, choice.value])]);
        else if (event.key === "Escape") pending.release();
      }}
      error={pending.message ?? error}
    />
  );
}
