// The two ways in which an http step gets many answers. It has at most one of them.

import { Button, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { DurationField } from "../fields/duration-field.tsx";
import { useScope, Within } from "../fields/form.tsx";
import { ControlGroup } from "../fields/frame.tsx";
import { ModeSwitch } from "../fields/mode-switch.tsx";
import { NamedValuesField } from "../fields/named-values.tsx";
import { Section } from "../fields/section.tsx";
import { ConditionField } from "../mapping/condition-field.tsx";
import { Offering } from "../mapping/field-picker.tsx";
import { offer } from "../mapping/offers.ts";
import { TemplateField } from "../mapping/template-field.tsx";
import { asObject } from "../written.ts";

const RESPONSE_OFFERS = [
  offer("Answer", ["response", "status"], "Status", "Such as 200"),
  offer("Answer", ["response", "body"], "Content", "Add a dot and a field's name to read one"),
  offer("Answer", ["response", "headers"], "Headers", "By their names in small letters"),
];
const PAGE_OFFER = offer("Answer", ["page"], "Pages fetched", "How many so far, so 1 in the first answer");

const NEXT_REQUESTS = {
  link: { label: "Link header", blank: {}, ends: 'until an answer has no Link header with rel="next"' },
  query: { label: "Query", blank: { query: {} }, ends: "until the cursor, or without one the page, is empty" },
  url: { label: "Address", blank: { url: "" }, ends: "until the next URL is empty" },
};

export function AnswerFields(): ReactNode {
  const { fields, update, readOnly } = useScope();
  const [isPolled, isPaged] = [fields.poll !== undefined, fields.pages !== undefined];
  const removal = (name: string, label: string): ReactNode =>
    fields[name] !== undefined &&
    !readOnly && (
      <Button size="compact-xs" variant="default" mr="auto" onClick={() => update({ [name]: undefined })}>
        {label}
      </Button>
    );
  return (
    <>
      <Section title="Repeat until ready" hint="Ask once" names={["poll"]}>
        {isPaged && !isPolled ? (
          <Hint>A step that fetches pages cannot also repeat. Do that in a step before it.</Hint>
        ) : (
          <PollFields />
        )}
        {removal("poll", "Ask only once")}
      </Section>
      <Section title="Fetch page after page" hint="One page" names={["pages"]}>
        {isPolled && !isPaged ? (
          <Hint>A step that repeats cannot also fetch pages. Do that in a step after it.</Hint>
        ) : (
          <PagesFields />
        )}
        {removal("pages", "Fetch only one page")}
      </Section>
    </>
  );
}

function Hint({ children }: { children: ReactNode }): ReactNode {
  return (
    <Text size="xs" c="dimmed">
      {children}
    </Text>
  );
}

function PollFields(): ReactNode {
  return (
    <Within path={["poll"]}>
      <Hint>Asks again and again until the answer is the one that you need, such as a finished export.</Hint>
      <Offering first={() => RESPONSE_OFFERS}>
        <ConditionField name="until" label="Until" />
      </Offering>
      <DurationField name="every" label="Ask every" usual="30s" />
      <DurationField name="timeout" label="Give up after" description="The step then fails." usual="1h" />
    </Within>
  );
}

function PagesFields(): ReactNode {
  const pages = asObject(useScope().fields.pages);
  const next = (["query", "url"] as const).find((name) => pages[name] !== undefined) ?? "link";
  return (
    <Within path={["pages"]}>
      <Hint>Later steps get the items of all pages as one list.</Hint>
      <Offering first={() => [...RESPONSE_OFFERS, PAGE_OFFER]}>
        <TemplateField
          name="items"
          label="Items"
          description="The list in each answer."
          placeholder="Such as response.body.data"
          bare
          single
        />
        <ControlGroup label="Next request">
          <ModeSwitch<keyof typeof NEXT_REQUESTS>
            label="What gives the next request"
            modes={NEXT_REQUESTS}
            value={next}
          />
        </ControlGroup>
        {next === "query" && (
          <NamedValuesField
            name="query"
            label="Query of the next request"
            description="These replace the first request's parameters of the same names."
            noun="page parameter"
            keepsEmpty
          />
        )}
        {next === "url" && (
          <TemplateField name="url" label="Next URL" description="On the same origin as the first." keepsEmpty />
        )}
        <ConditionField
          name="while"
          label="There is another page if"
          description={`Without a condition, it goes on ${NEXT_REQUESTS[next].ends}.`}
        />
      </Offering>
    </Within>
  );
}
