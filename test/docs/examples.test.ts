import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { parseAllowList } from "../../src/actions/guard/allow-list.ts";
import { createHttpAction } from "../../src/actions/http/http.ts";
import { dayUsesIn, holidaysFor } from "../../src/core/days/day-lists.ts";
import { Meter } from "../../src/core/expression/meter.ts";
import { answerPreview } from "../../src/core/foresight/preview.ts";
import { parseJson } from "../../src/core/json-text.ts";
import { handshakeReply } from "../../src/core/sources/handshake.ts";
import { eventsFromPost } from "../../src/core/sources/mapping.ts";
import { readSource } from "../../src/core/sources/source.ts";
import { Signal } from "../../src/core/steps/signal.ts";
import { STEP_TYPES } from "../../src/core/steps/step-types.ts";
import { scratchFolder } from "../support/folder.ts";
import { hour, NOTE, previewOf, problemsOf } from "../support/previews.ts";
import { startEndpoint } from "../support/sending.ts";
import { PAGES, ROOT, readPage, readYaml } from "./pages.ts";

// What the fragments take for granted.
const DATA = {
  id: 7,
  order: "A-17",
  total: 120,
  name: "Ada",
  email: "ada@example.com",
  phone: "+14155550123",
  starts_at: "2027-03-20T10:00Z",
  zone: "Europe/Berlin",
  day: "sun",
  hour: 18,
};
const GIVEN = { data: DATA, key: "apt-17", vars: { api: "https://example.com" } };
const FETCH = { id: "fetch", type: "set", values: { body: { appointments: [{ id: 1, updated_at: hour(0) }] } } };

/** Completes a fragment to an automation, and previews it. */
async function expectSuccess(fields, options: object = GIVEN) {
  const automation = { name: "a", trigger: { type: "manual" }, steps: [NOTE], ...fields };
  const holidays = await holidaysFor(dayUsesIn(automation));
  const run = answerPreview({ automation, ...options }, Date.parse(hour(0)), { holidays });
  expect(run).toMatchObject({ error: null, status: "succeeded", problems: [] });
  return run;
}

const postOf = (body) => ({ method: "POST", body, headers: {}, query: {} });

/** Every example is of one of these kinds. The first that fits tries it. */
const KINDS = [
  { fits: (example) => example.name && example.steps, try: (whole) => expectSuccess(whole, { key: GIVEN.key }) },
  { fits: (example) => example.trigger || example.settings, try: expectSuccess },
  {
    fits: (example) => example[0]?.id === "login",
    async try(steps) {
      const run = await expectSuccess(
        { steps },
        { ...GIVEN, results: { login: { body: { access_token: "abc123" } } } },
      );
      expect(run.steps[1].input.headers.authorization).toBe("Bearer ***");
    },
  },
  {
    fits: (example) => example[0]?.pages,
    async try(steps) {
      const called = [readYaml(readFileSync(join(ROOT, "examples/dun-customer.yaml"), "utf8"))];
      const data = ["a", "b", "a"].map((name, number) => ({ customer: `${name}@example.com`, number, total: 1 }));
      const run = await expectSuccess({ steps }, { ...GIVEN, called, results: { fetch: { body: { data } } } });
      expect(run.steps[2].input.json.text).toBe("2 reminded, 0 failed");
    },
  },
  {
    fits: (example) => example[0]?.id,
    try(steps) {
      const led = steps.flatMap(({ on_timeout: id }) => (id ? [{ ...NOTE, id }] : []));
      return expectSuccess({ steps: [FETCH, ...steps, ...led] });
    },
  },
  {
    fits: (example) => example[0]?.at,
    async try(events) {
      const wait = { id: "hear", type: "wait", event: events[0].type };
      const { steps } = await expectSuccess({ steps: [wait] }, { ...GIVEN, events });
      expect(steps[0].output.data).toEqual(events[0].data);
    },
  },
  {
    fits: (example) => example.except,
    try({ except }) {
      const trigger = { type: "schedule", repeat: "day", at: "09:00", timezone: "UTC", except };
      expect(problemsOf({ trigger })).toEqual([]);
    },
  },
  {
    fits: (example) => example.signature,
    try(source) {
      const body = { action: "moved", delivery_id: 8841, created_at: hour(0), booking: { id: "apt-17" } };
      const [event] = eventsFromPost(readSource(source), postOf(body), 0);
      expect(event).toEqual({
        type: "appointment.moved",
        key: "apt-17",
        id: "8841",
        occurredAt: Date.parse(hour(0)),
        data: body.booking,
      });
    },
  },
  {
    fits: (example) => example.provider,
    try(source) {
      const body = { type: "invoice.paid", livemode: true, data: { object: { id: "in_1", customer: "cus_1" } } };
      expect(eventsFromPost(readSource(source), postOf(body), 0)).toMatchObject([
        { type: "stripe.invoice.paid", key: "cus_1" },
      ]);
    },
  },
  {
    fits: (example) => example.respond,
    try: (source) =>
      expect(handshakeReply(readSource(source), postOf({ challenge: "a" }), 0).text).toBe('{"challenge":"a"}'),
  },
  {
    fits: (example) => example.notify,
    try(results) {
      const url = "https://example.com";
      const steps = [
        { id: "notify", type: "http", url, on_error: "export" },
        { id: "export", type: "http", url, poll: { until: 'response.body.state == "done"' } },
        { id: "text", type: "sms", connection: "texts", to: DATA.phone, text: "Hello" },
        { id: "remind", type: "email", connection: "mail", to: DATA.email, subject: "Hello", text: "Hello" },
      ];
      const statuses = previewOf({ steps }, { results }).steps.map(({ status }) => status);
      expect(statuses).toEqual(["failed", "succeeded", "succeeded", "failed"]);
    },
  },
];

const EXAMPLES = PAGES.flatMap(({ path, blocks }) => blocks("yaml").map((text, index) => [index + 1, path, text]));

test.each(EXAMPLES)("YAML example %i of %s works", async (_number, _path, text) => {
  const example = readYaml(text);
  const kind = KINDS.find(({ fits }) => fits(example));
  expect(kind, "Add a kind for it.").toBeDefined();
  await kind.try(example);
});

test("the README shows its example as the file has it", () => {
  const file = readYaml(readFileSync(join(ROOT, "examples/every-minute.yaml"), "utf8"));
  const { name, trigger, steps } = file;
  expect(readYaml(readPage("README.md").blocks("yaml")[0])).toEqual({ name, trigger, steps });
});

test("every step type is in the manual's table", () => {
  const listed = [...readPage("docs/steps.md").prose.matchAll(/^\| `(\w+)` \|/gm)].map(([, name]) => name);
  expect(listed).toEqual(expect.arrayContaining(STEP_TYPES.map(({ type }) => type)));
});

test("the step type that the contributing page adds works", async () => {
  const [definition, sender] = readPage("docs/contributing.md").blocks("ts");
  const load = (source, folder) => {
    const file = join(scratchFolder(), "chat.mts");
    writeFileSync(file, source.replaceAll('from ".', `from "${ROOT}${folder}/.`));
    return import(file);
  };
  const [{ chat }, { chatSender }] = [await load(definition, "src/core/steps"), await load(sender, "src/actions")];
  const room = await startEndpoint();
  const step = chat.schema.parse({ id: "say", type: "chat", url: room.url, text: "Hi {{ vars.name }}" });
  const { input } = step.enter({ variables: { vars: { name: "Ada" } }, meter: new Meter(1000) });
  expect(chat.action.describe(input).content).toEqual({ text: "Hi Ada" });

  const http = createHttpAction(parseAllowList([room.host]), "Test", Date.now);
  onTestFinished(http.close);
  expect((await chatSender({ http }).send(input, new Signal())).outcome).toBe("succeeded");
  expect(room.requests).toMatchObject([{ method: "POST", body: '{"text":"Hi Ada"}' }]);
});

describe("the tables of expressions", () => {
  const { prose, blocks } = readPage("docs/expressions.md");
  const data = parseJson(blocks("json")[0]);
  const rows = [...prose.matchAll(/^\| `([^`]+)` \| `([^`]+)` \|$/gm)].map((row) => row.slice(1));

  test.each(rows)("%s gives %s", (expression, result) => {
    const steps = [{ id: "try", type: "set", values: { result: `{{ ${expression} }}` } }];
    expect(previewOf({ steps }, { data }).steps[0].output).toEqual({ result: JSON.parse(result) });
  });
});
