import { Button, CloseButton, Group, Input, Stack, Text, TextInput } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { languageTag } from "../../../../src/core/language.ts";
import { extendPath, isWithin } from "../../../../src/core/problem.ts";
import classes from "../fields/fields.module.css";
import { useField, Within } from "../fields/form.tsx";
import { ControlGroup, errorOf } from "../fields/frame.tsx";
import { Section } from "../fields/section.tsx";
import { TemplateField } from "../mapping/template-field.tsx";
import { asObject } from "../written.ts";

const NAMES = new Intl.DisplayNames("en", { type: "language" });

/** `fields` gives the controls of one translation, from the name of its language. */
export function LanguageFields({ fields }: { fields(language: string): ReactNode }): ReactNode {
  return (
    <Section title="Languages" hint="One" names={["language", "translations"]}>
      <TemplateField
        name="language"
        label="Language"
        description="The reader's, such as de or pt-BR. It chooses the translation, and how dates and numbers are written."
        whenEmpty="Pick the field that has the reader's language."
        single
      />
      <Translations fields={fields} />
    </Section>
  );
}

function Translations({ fields }: { fields(language: string): ReactNode }): ReactNode {
  const field = useField("translations");
  const [typed, setTyped] = useState("");
  const [refusal, setRefusal] = useState<string>();
  const translations = asObject(field.value);
  const tags = Object.keys(translations);
  const pathOf = (tag: string): string => extendPath(field.path, tag);
  const add = (): void => {
    const tag = languageTag(typed);
    if (tag === undefined) setRefusal("Type a language's tag, such as nl or pt-BR.");
    else if (tags.some((each) => languageTag(each) === tag)) setRefusal("It has a translation already.");
    else {
      field.set({ ...translations, [tag]: {} });
      setTyped("");
    }
  };
  const remove = (tag: string): void => {
    const { [tag]: _, ...others } = translations;
    field.set(tags.length > 1 ? others : undefined);
  };
  const renderOne = (written: string): ReactNode => {
    const tag = languageTag(written);
    const name = (tag && NAMES.of(tag)) ?? written;
    const path = pathOf(written);
    const isShownBelow = (at: string): boolean => /^\.(subject|text|html)$/.test(at.slice(path.length));
    const problems = field.problems.filter((each) => isWithin(each.path, path) && !isShownBelow(each.path));
    return (
      <Stack key={written} gap="xs" p="xs" className={classes.card} data-field={path}>
        <Group gap={4}>
          <Text size="sm" fw={600} flex={1}>
            {name} ({written})
          </Text>
          {!field.readOnly && <CloseButton aria-label={`Remove ${name}`} onClick={() => remove(written)} />}
        </Group>
        <Within path={["translations", written]} isKept>
          {fields(name)}
        </Within>
        {problems.length > 0 && <Input.Error role="alert">{errorOf({ value: {}, problems })}</Input.Error>}
      </Stack>
    );
  };
  const problems = field.problems.filter(({ path }) => !tags.some((tag) => isWithin(path, pathOf(tag))));
  return (
    <div data-field={field.path}>
      <ControlGroup
        label="Translations"
        description="A reader whose language has none gets the message above."
        error={errorOf({ value: field.value, problems })}
      >
        {tags.map(renderOne)}
        {!field.readOnly && (
          <Group gap={6} align="flex-start" wrap="nowrap">
            <TextInput
              aria-label="Language to add"
              placeholder="A language, such as nl"
              size="xs"
              flex={1}
              value={typed}
              error={refusal}
              onChange={({ target }) => {
                setTyped(target.value);
                setRefusal(undefined);
              }}
              onKeyDown={({ key }) => key === "Enter" && add()}
            />
            <Button size="xs" variant="default" leftSection={<IconPlus size={14} aria-hidden />} onClick={add}>
              Add translation
            </Button>
          </Group>
        )}
      </ControlGroup>
    </div>
  );
}
