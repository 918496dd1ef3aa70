// Fields that hold one fixed value.

import { Autocomplete, Radio, Select, Stack, TagsInput, Textarea, TextInput } from "@mantine/core";
import type { ChangeEvent, ReactNode } from "react";
import type { Json } from "../../../../src/core/json.ts";
import { asList, asText, asWord } from "../written.ts";
import { useField } from "./form.tsx";
import { errorOf, Frame, type Labelled } from "./frame.tsx";
import { useTyped } from "./use-typed.ts";

interface TextProps extends Labelled {
  placeholder?: string;
}

export function TextField({ name, rows, ...shown }: TextProps & { rows?: number }): ReactNode {
  const field = useField(name);
  const props = {
    ...shown,
    value: asText(field.value),
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) => field.set(target.value || undefined),
    error: errorOf(field),
    readOnly: field.readOnly,
  };
  return (
    <Frame field={field}>{rows ? <Textarea autosize minRows={rows} {...props} /> : <TextInput {...props} />}</Frame>
  );
}

export function WholeNumberField({ name, ...shown }: TextProps): ReactNode {
  const field = useField(name);
  return (
    <Frame field={field}>
      <TextInput
        {...shown}
        inputMode="numeric"
        value={asText(field.value)}
        onChange={({ target: { value } }) => field.set(/^\d{1,15}$/.test(value) ? Number(value) : value || undefined)}
        error={errorOf(field)}
        readOnly={field.readOnly}
      />
    </Frame>
  );
}

export interface Option {
  value: string | number;
  label: string;
  description?: string;
}

interface ChoiceProps extends TextProps {
  options: Option[];
  /** What holds without the field. Choosing it removes the field. */
  usual?: string | number;
  /** Finds the option for another spelling of it. */
  read?: (value: Json) => string | number | undefined;
}

function chosen(value: Json | undefined, { options, usual, read }: ChoiceProps): string | null {
  const word = asWord(value === undefined ? usual : (read?.(value) ?? value));
  const option = options.find((each) => asWord(each.value) === word);
  return option ? String(option.value) : null;
}

function toWritten(picked: string | null, { options, usual }: ChoiceProps): Json | undefined {
  const value = options.find((option) => String(option.value) === picked)?.value;
  return value === usual ? undefined : value;
}

export function SelectField(props: ChoiceProps): ReactNode {
  const { name, label, description, placeholder = "Choose", options } = props;
  const field = useField(name);
  return (
    <Frame field={field}>
      <Select
        {...{ label, description, placeholder }}
        data={options.map(({ value, label }) => ({ value: String(value), label }))}
        allowDeselect={false}
        value={chosen(field.value, props)}
        onChange={(picked) => field.set(toWritten(picked, props))}
        error={errorOf(field, "Choose one.")}
        readOnly={field.readOnly}
      />
    </Frame>
  );
}

export function RadioField(props: ChoiceProps): ReactNode {
  const { name, label, description, options } = props;
  const field = useField(name);
  return (
    <Frame field={field}>
      <Radio.Group
        {...{ label, description }}
        value={chosen(field.value, props)}
        onChange={(picked) => field.set(toWritten(picked, props))}
        error={errorOf(field, "Choose one.")}
        readOnly={field.readOnly}
      >
        <Stack gap="xs" my={6}>
          {options.map((option) => (
            <Radio key={option.value} {...option} value={String(option.value)} />
          ))}
        </Stack>
      </Radio.Group>
    </Frame>
  );
}

/** A name that may be one of those known, or one that is still to be made. */
export function NameField({ name, known, ...shown }: TextProps & { known: string[] }): ReactNode {
  const field = useField(name);
  const text = asText(field.value);
  return (
    <Frame field={field}>
      <Autocomplete
        {...shown}
        data={known}
        {...(known.includes(text) && { filter: ({ options }) => options })}
        value={text}
        onChange={(value) => field.set(value || undefined)}
        error={errorOf(field)}
        readOnly={field.readOnly}
      />
    </Frame>
  );
}

interface Words {
  words: string[];
  /** What is typed after them. It counts at once, with no Enter. */
  rest: string;
}

function writeWords({ words, rest }: Words): Json | undefined {
  const all = [...new Set([...words, ...rest.split(/[\s,]+/).filter(Boolean)])];
  return all.length > 1 ? all : all[0];
}

/** One word or a list of them. */
export function WordsField({ name, known, placeholder, ...shown }: TextProps & { known: string[] }): ReactNode {
  const field = useField(name);
  const read = (written: Json | undefined): Words => ({ words: asList(written).map(asText), rest: "" });
  const [{ words, rest }, setTyped] = useTyped(field.value, field.set, read, writeWords);
  return (
    <Frame field={field}>
      <TagsInput
        {...shown}
        placeholder={words.length > 0 ? "Add another" : placeholder}
        data={known.filter((word) => word !== rest.trim())}
        splitChars={[",", " "]}
        // A field that changes its size as it is left moves what is being clicked from under the pointer.
        acceptValueOnBlur={false}
        value={words}
        onChange={(changed) => setTyped({ words: changed, rest: changed.length < words.length ? rest : "" })}
        searchValue={rest}
        onInput={({ currentTarget }) => setTyped({ words, rest: currentTarget.value })}
        isDuplicate={(word, others) => others.includes(word)}
        onDuplicate={() => setTyped({ words, rest: "" })}
        error={errorOf(field)}
        readOnly={field.readOnly}
      />
    </Frame>
  );
}
