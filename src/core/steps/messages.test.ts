import { describe, expect, test } from "vitest";
import { checkAutomation } from "../automation/check.ts";
import { answerPreview } from "../foresight/preview.ts";

const MAIL = { id: "send", type: "email", connection: "mail", to: "ada@example.com", subject: "Hello", text: "Hi" };
const SMS = { id: "send", type: "sms", connection: "texts", to: "+14155550123", text: "Hi" };
const CALL = { id: "send", type: "http", url: "https://example.com" };

const automationOf = (step, trigger = { type: "manual" }) => ({ name: "job", trigger, steps: [step] });
const preview = (step, more = {}) => answerPreview({ automation: automationOf(step), ...more }, 0);
const mapped = (step, field, template, value) => preview({ ...step, [field]: template }, { data: { value } });

describe("null", () => {
  const GREETING = "Hello {{ trigger.data.value }}, or {{ trigger.data.?value.orValue('there') }}";

  test.each([
    [MAIL, "subject"],
    [MAIL, "text"],
    [MAIL, "html"],
    [SMS, "text"],
  ])("writes nothing in a message (%#)", (step, field) => {
    expect(mapped(step, field, GREETING, null).steps[0].input[field]).toBe("Hello , or there");
  });

  test("as a whole SMS sends nothing", () => {
    expect(mapped(SMS, "text", "{{ trigger.data.value }}", null).error.code).toBe("empty_message");
  });

  test.each(["to", "from"])("fails in an SMS's %s, where the rest would be a stranger's number", (field) => {
    expect(mapped(SMS, field, "+{{ trigger.data.value }}7700900123", null).error).toEqual({
      code: "invalid_address",
      message: expect.stringContaining("{{ trigger.data.value }} is null"),
    });
  });
});

describe("addresses", () => {
  test.each([
    ["{{ trigger.data.value }}", " Ada <ada@example.com> ", "Ada <ada@example.com>"],
    ["{{ trigger.data.value }}", ["a@example.com", null, "b@example.com"], ["a@example.com", "b@example.com"]],
    ["a@example.com, {{ trigger.data.value }}", "b@example.com", ["a@example.com", "b@example.com"]],
    ["a@example.com, {{ trigger.data.value }}", null, "a@example.com"],
    ['"Doe, {{ trigger.data.value }}" <a@example.com>', 'J"', '"Doe, J\\"" <a@example.com>'],
    ["{{ trigger.data.value }} <a@example.com>", "<eve@example.com>, x", '"<eve@example.com>, x" <a@example.com>'],
  ])("%s with %j", (template, value, expected) => {
    expect(mapped(MAIL, "to", template, value).steps[0].input.to).toEqual(expected);
  });

  test.each([
    ["a@example.com, eve@example.com"],
    ["a@example.com\r\nBcc: eve@example.com"],
    ["ada"],
    [""],
    [null],
    [{ path: "a-file" }],
    [Array.from({ length: 101 }, (_each, index) => `a${index}@example.com`)],
  ])("a mapped value fails the step (case %#)", (value) => {
    expect(mapped(MAIL, "to", "{{ trigger.data.value }}", value).error.code).toBe("invalid_address");
  });

  test.each([
    ["+44 (0)20 7946-0958", "+442079460958"],
    ["+44 020 7946 0958", "+442079460958"],
    ["+44 07700 900123", "+447700900123"],
    ["+44 (0)7700 900123", "+447700900123"],
    ["+49 0171/3920012", "+491713920012"],
    ["+61 (04) 9157 0156", "+61491570156"],
    ["+36 06 20 123 4567", "+36201234567"],
    ["+7 8 (912) 345-67-89", "+79123456789"],
    ["+7 812 123-45-67", "+78121234567"],
    ["+39 02 1234 5678", "+390212345678"],
    ["+39 (0)2 1234 5678", "+390212345678"],
    ["+39 (0)312 345 6789", "+393123456789"],
    ["+225 01 23 45 67 89", "+2250123456789"],
    ["+999 123 4567", "+9991234567"],
    ["020 7946 0958", undefined],
    ["+44 20 7946 0958 ext. 12", undefined],
    ["+14155550123,+14155550124", undefined],
  ])("the phone number %s", (value, expected) => {
    expect(mapped(SMS, "to", "{{ trigger.data.value }}", value).steps[0].input?.to).toBe(expected);
  });
});

test.each([
  ["", "empty_message"],
  ["x".repeat(1601), "too_large"],
])("a text message that no provider takes fails (case %#)", (value, code) => {
  expect(mapped(SMS, "text", "{{ trigger.data.value }}", value).error.code).toBe(code);
});

test.each([
  [{ ...MAIL, to: "ada" }, "to", "not an email address"],
  [{ ...MAIL, to: [] }, "to", "Name a recipient"],
  [{ ...MAIL, text: undefined }, "text", '"html"'],
  [{ ...SMS, to: 14155550123 }, "to", "Start with + and that code"],
  [{ ...SMS, from: "+0171" }, "from", "not a phone number"],
  [{ ...SMS, text: "x".repeat(1601) }, "text", "the limit is 1,600"],
  [{ ...SMS, text: " " }, "text", "empty"],
  [{ ...MAIL, cc: Array(101).fill("ada@example.com") }, "cc", "the limit is 100"],
  [{ ...MAIL, from: "ada@example.com, bob@example.com" }, "from", "the limit is 1"],
  [{ ...CALL, sign: "{{ secrets.KEY }}" }, "sign", "not a name"],
  [{ ...CALL, body: "{{ secrets[trigger.data.name] }}" }, "body", "Name the secret"],
  [{ ...CALL, body: "{{ secrets }}" }, "body", "Name the secret"],
  [{ ...CALL, body: "{{ response.body }}" }, "body", 'in "poll" and "pages"'],
  [{ ...CALL, poll: { until: "response.body == secrets.KEY" } }, "poll.until", "known only"],
  [{ ...CALL, poll: { until: "response.stauts == 200" } }, "poll.until", 'Did you mean "status"?'],
  [{ id: "note", type: "log", message: "{{ secrets.KEY }}" }, "message", "known only"],
])("%j is refused", (step, field, words) => {
  expect(checkAutomation(automationOf(step), 0).problems).toMatchObject([
    { path: `steps[0].${field}`, message: expect.stringContaining(words) },
  ]);
});

test("a trigger cannot read a secret", () => {
  const trigger = { type: "event", event: "a.b", where: "event.data.key == secrets.KEY" };
  expect(checkAutomation(automationOf(CALL, trigger), 0).problems).toMatchObject([{ path: "trigger.where" }]);
});

describe("a preview", () => {
  const polling = (poll) => ({ ...CALL, poll: { until: "response.body.done", ...poll } });
  const answer = (done) => ({ body: { done } });

  test("supposes that a message is accepted, or what it is told", () => {
    expect(preview(MAIL).steps[0].output).toEqual({ message_id: "<run_preview.send@belfry.local>" });
    expect(preview(SMS, { results: { send: { message_id: "SM1" } } }).steps[0].output).toEqual({ message_id: "SM1" });
    expect(preview(SMS, { results: { send: { error: { message: "No." } } } }).error.message).toBe("No.");
  });

  test("ends a poll at once, or goes through the answers that it is given", () => {
    expect(preview(polling())).toMatchObject({ status: "succeeded", finished_at: "1970-01-01T00:00:00.000Z" });
    const run = preview(polling({ every: "1m" }), { results: { send: [answer(false), answer(false), answer(true)] } });
    expect(run).toMatchObject({ status: "succeeded", finished_at: "1970-01-01T00:02:00.000Z" });
  });

  test("skips to the end of a poll that would ask millions of times", () => {
    const run = preview(polling({ every: "10ms", timeout: "20d" }), { results: { send: answer(false) } });
    expect(run).toMatchObject({ error: { code: "poll_timeout" }, finished_at: "1970-01-21T00:00:00.000Z" });
  });
});
