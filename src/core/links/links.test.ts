import { expect, test } from "vitest";
import { hour, NOTE, previewOf, problemsOf } from "../../../test/support/previews.ts";

const LINK = '{{ link("decided", {"ok": true}, "Approve") }}';
const WAIT = { id: "answer", type: "wait", event: "decided", timeout: "1d" };
const mail = (fields) => ({
  id: "mail",
  type: "email",
  connection: "mail",
  to: "a@example.com",
  subject: "Hi",
  text: "Hi",
  ...fields,
});

test.each([
  [[{ ...NOTE, message: LINK }], '"link()" is known only in what an http, email or sms step sends'],
  [
    [
      {
        id: "a",
        type: "http",
        url: "https://example.com",
        poll: { until: 'link("a", 1, "b") == ""', every: "1m", timeout: "1h" },
      },
    ],
    'outside "poll"',
  ],
  [[mail({ text: '{{ link(trigger.data.type, {}, "Go") }}' })], "Write the type of the event out"],
  [[mail({ text: '{{ link("belfry.run.failed", {}, "Go") }}' })], "Belfry's own"],
  [[mail({ text: '{{ link("a", {}, " ") }}' })], "A link needs a label"],
  [[mail({ text: '{{ link("a", {}) }}' })], "Write it as in link("],
  [[mail({ text: '{{ link("a", secrets.KEY, "Go") }}' })], "in one expression with a secret"],
  [[mail({ text: LINK }), { ...WAIT, key: "other" }], "link_not_heard steps[1].key"],
  [[mail({ text: "{{ unsubscribe_url }}" })], 'step that has a "topic"'],
  [[mail({ on_skipped: "end" })], 'never taken without a "topic"'],
  [[mail({ topic: "news", bcc: "b@example.com" })], 'exactly one recipient. Remove "bcc"'],
  [[mail({ topic: "news", to: "a@example.com, b@example.com" })], "exactly one recipient"],
  [[mail({ topic: "news", to: "{{ secrets.TO }}" })], "cannot be a secret"],
])("publishing finds fault %#", (steps, message) => {
  expect(problemsOf({ steps })).toEqual([expect.stringContaining(message)]);
});

test("a preview takes a link's event without a key, but a wait for another type still needs one", () => {
  const events = [{ type: "decided", at: hour(1), data: { ok: true } }];
  const run = previewOf({ steps: [mail({ text: LINK }), WAIT] }, { events, public_url: "https://b.example.com/" });
  expect(run.steps[0].input.text).toBe("https://b.example.com/l/********link-1********");
  expect(run.steps[1]).toMatchObject({ finished_at: hour(1), output: { data: { ok: true } } });
  expect(previewOf({ steps: [mail({ text: LINK }), { ...WAIT, event: "paid" }] }).error.code).toBe("missing_key");
  const cancelled = previewOf(
    { settings: { cancel_on: "decided" }, steps: [mail({ text: LINK }), { id: "a", type: "delay", for: "1d" }] },
    { events },
  );
  expect(cancelled.status).toBe("cancelled");
});

test("a preview supposes that a message is skipped", () => {
  const steps = [
    mail({ topic: "news", on_skipped: "why" }),
    NOTE,
    { ...NOTE, id: "why", message: "{{ steps.mail.skipped }}" },
  ];
  const taken = (results) => previewOf({ steps }, { results }).steps.map(({ id, input }) => input.message ?? id);
  expect(taken({})).toEqual(["mail", "here", ""]);
  expect(taken({ mail: { skipped: "capped" } })).toEqual(["mail", "capped"]);
  expect(() => taken({ mail: { skipped: "tired" } })).toThrow();
});

test.each([
  ['{{ trigger.data.rows.map(x, link("a", x, "Go")) }}', { rows: [...Array(101).keys()] }, "too_many_links"],
  ['{{ link("a", trigger.data, "Go") }}', { text: "x".repeat(5000) }, "too_large"],
])("%s keeps to its limit", (text, data, code) => {
  expect(previewOf({ steps: [mail({ text })] }, { data }).error.code).toBe(code);
});
