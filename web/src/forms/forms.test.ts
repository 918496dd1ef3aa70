import { MantineProvider } from "@mantine/core";
import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test, vi } from "vitest";
import { checkAutomation } from "../../../src/core/automation/check.ts";
import { automationJsonSchema } from "../../../src/core/automation/schema.ts";
import { findStepType } from "../../../src/core/steps/step-types.ts";
import { SettingsForm } from "./settings-form.tsx";
import { StepForm } from "./step-form.tsx";
import { findStepKind } from "./step-kinds.ts";
import { triggerSummary } from "./summaries.ts";
import { TriggerForm } from "./trigger-form.tsx";

const NOW = vi.hoisted(() => Date.parse("2027-03-01T00:00Z"));

// These two need a window, and one rendering asks nothing of the server or the passing time.
vi.mock("../api/client.ts", () => ({ api: {} }));
vi.mock("../time/use-now.ts", () => ({ useNow: (read) => read(NOW) }));

const { trigger: triggers, steps, ...outer } = automationJsonSchema().properties;

/** Fields that a form shows only beside others. Each set is rendered in turn. */
const VARIANTS = {
  schedule: [
    { repeat: "hour" },
    { repeat: "week" },
    { repeat: "month", day: 1 },
    { repeat: "month", nth: 1 },
    { repeat: "year", business_day: 1 },
    { repeat: "custom" },
    { keyed: true },
  ],
  delay: [{ for: "1h" }, { until: "" }, { window: {} }, { window: { timezone: "{{ vars.zone }}" } }],
  collect: [{ for: "1h" }, { until: "" }, { window: {} }, { window: { timezone: "{{ vars.zone }}" } }],
  email: [{ attachments: [{ text: "" }, { url: "" }, { calendar: {} }] }],
  branch: [{ cases: [{}] }],
  http: [{ json: {} }, { form: {} }, { body: "" }, { pages: { query: {} } }, { pages: { url: "" } }],
  settings: [{ cancel_on: ["a"] }, { cancel_on: [{}] }],
};

const PARTS = [
  ...triggers.anyOf.map((schema) => {
    const [type] = schema.properties.type.enum;
    const draft = (fields) => ({ trigger: { type, ...fields } });
    return { type, schema, Form: TriggerForm, at: "trigger.", draft, elsewhere: [] };
  }),
  ...steps.items.anyOf.map((schema) => {
    const [type] = schema.properties.type.enum;
    const draft = (fields) => ({ steps: [{ id: "one", type, ...fields }] });
    const paths = findStepType(type).paths.map(({ field }) => field);
    return {
      type,
      schema,
      Form: StepForm,
      at: "steps.",
      draft,
      elsewhere: ["id", "type", "next", "on_error", ...paths],
    };
  }),
  {
    type: "settings",
    schema: { properties: outer },
    Form: SettingsForm,
    at: "",
    draft: (settings) => ({ settings }),
    elsewhere: ["$schema", "name"],
  },
];

/** As in "retry.attempts". A list's items count as the list. */
function fieldsOf(schema, path = []) {
  const inner = [
    ...Object.entries(schema.properties ?? {}).flatMap(([name, each]) => fieldsOf(each, [...path, name])),
    ...[...(schema.anyOf ?? []), schema.items ?? []].flat().flatMap((each) => fieldsOf(each, path)),
  ];
  return inner.length > 0 ? inner : [path.join(".")];
}

function render(Form, definition) {
  const { problems } = checkAutomation(definition, NOW);
  const onChange = () => expect.unreachable("Showing a form must change nothing.");
  const form = createElement(Form, { definition, problems, readOnly: false, onChange, index: 0 });
  const client = new QueryClient();
  return renderToStaticMarkup(createElement(MantineProvider, {}, createElement(QueryClientProvider, { client }, form)));
}

test.each(PARTS)("every field in the schema of $type has a control", ({ type, schema, Form, at, draft, elsewhere }) => {
  const markup = (VARIANTS[type] ?? [{}]).map((fields) => render(Form, draft(fields))).join("");
  const shown = [...markup.matchAll(/data-field="([^"]+)"/g)].map(([, path]) => path.replace(/\[\d+\]/g, ""));
  const fields = fieldsOf(schema).filter((field) => !elsewhere.includes(field));
  expect(fields).not.toEqual([]);
  expect(fields.filter((field) => !shown.includes(at + field))).toEqual([]);
});

const ODD_VALUES = [null, true, -1.5, "", "constructor", "{{", [], [null, [1], { when: [] }], { a: { b: null } }];

test.each(PARTS)("the form of $type shows any value in any field", ({ type, schema, Form, draft }) => {
  const names = Object.keys(type === "settings" ? outer.settings.properties : schema.properties);
  for (const value of ODD_VALUES) {
    const odd = Object.fromEntries(names.filter((name) => name !== "type").map((name) => [name, value]));
    for (const variant of [{}, ...(VARIANTS[type] ?? [])]) {
      const definition = draft({ ...odd, ...variant });
      expect(render(Form, definition)).toContain("<");
      expect(findStepKind(type)?.summary(definition.steps[0]) ?? triggerSummary(definition.trigger)).toMatch(/\S/);
    }
  }
});

test.each(ODD_VALUES.map((value) => [value]))("a draft whose parts are %j still has its forms", (value) => {
  const definition = { trigger: value, settings: value, steps: value, title: value };
  expect(render(TriggerForm, definition)).toContain("On a schedule");
  expect(render(SettingsForm, definition)).toContain("Time limit");
  expect(render(StepForm, definition)).not.toContain("data-field");
});
