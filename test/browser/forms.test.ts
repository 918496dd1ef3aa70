import { expect, test } from "vitest";
import { stringifyJson } from "../../src/core/json-text.ts";
import { showView, yaml } from "./editor-support.ts";
import { inspect, startApp } from "./support/app.ts";

const NOW = "2027-03-01T07:00:00Z";
const TALL = { width: 1360, height: 1300 };
const SAMPLE = { name: "Ada", total: 120, booking: { starts_at: "2027-03-29T10:00:00+02:00" } };
const NOTE = { id: "note", type: "log", message: "Hello" };
const DAILY = { type: "schedule", repeat: "day", at: "09:00", timezone: "Europe/Berlin" };

async function edit(fields, { role = "editor", prepare = async (_api) => {}, ...options } = {}) {
  const app = await startApp({ now: NOW });
  await prepare(app.api);
  await app.api.saveDraft("demo", { name: "demo", trigger: DAILY, steps: [NOTE], ...fields });
  const page = await app.signIn(role, "/automations/demo", { viewport: TALL, ...options });
  const form = page.locator("[data-part=fields]");
  await form.waitFor();
  return {
    page,
    form,
    field: (label) => form.getByLabel(label, { exact: true }).and(form.locator("input, textarea, select")),
    press: (name) => form.getByRole("button", { name, exact: true }).click(),
    // A card that is out of view is reached by keyboard, which is the canvas's own matter.
    open: (name) =>
      page
        .locator(".react-flow")
        .getByRole("button", { name: new RegExp(`^${name}\\b`) })
        .dispatchEvent("click"),
    async choose(label, option) {
      await form.getByRole("combobox", { name: label, exact: true }).click();
      await page.getByRole("option", { name: option, exact: true }).click();
    },
    async pick(label, search) {
      await form.getByRole("button", { name: `Pick a field for “${label}”` }).click();
      await page.getByLabel("Search fields").fill(search);
      await page.getByRole("option", { name: search }).waitFor();
      await page.keyboard.press("Enter");
    },
    async saved() {
      const answer = page.waitForResponse((response) => response.request().method() === "PUT");
      await page.getByRole("button", { name: "Save", exact: true }).click();
      await answer;
      return (await app.api.getAutomation("demo")).draft;
    },
  };
}

const shown = (locator) => expect.poll(() => locator.innerText());

test("a cron edit changes the next occurrence, in the schedule's zone and the viewer's", async () => {
  const { page, form, field, press, choose, saved } = await edit({}, { zone: "America/Vancouver" });
  const next = form.getByRole("region", { name: "Next occurrence" });
  await choose("Repeat", "Every weekday");
  await shown(next).toMatch(/Mon 1 Mar, 09:00 CET.*Every weekday at 09:00/s);
  // The product's zone data has Vancouver seven hours behind all year, whatever the browser's has.
  await shown(next).toContain("Your time: Mon 1 Mar, 01:00");

  await press("Edit cron expression");
  expect(await field("Cron expression").inputValue()).toBe("0 9 * * 1-5");
  await field("Cron expression").fill("61 9 * * *");
  await shown(form).toMatch(/61.*It shows once the schedule is complete/s);
  await field("Cron expression").fill("30 14 * * FRI");
  await shown(next).toContain("Fri 5 Mar, 14:30 CET");
  await press("Show the following ones");
  await shown(next.getByRole("table")).toMatch(/Fri 26 Mar, 14:30 CET.*06:30.*Fri 2 Apr, 14:30 CEST.*05:30/s);
  await inspect(page, "form-cron");

  await press("Choose from lists");
  await choose("Weekdays", "Tuesday");
  await page.keyboard.press("Escape");
  await shown(next).toContain("Tue 2 Mar, 14:30 CET");
  await inspect(page, "form-custom");
  expect((await saved()).trigger).toEqual({
    type: "schedule",
    repeat: "custom",
    cron: "30 14 * * 2,5",
    timezone: "Europe/Berlin",
  });
});

test("clock changes and short months are explained with their dates, and each has its remedy", async () => {
  const { page, form, field, press, choose, saved } = await edit({});
  await field("Time").fill("02:30");
  await shown(form).toContain("02:30 on 28 March 2027 does not exist in Europe/Berlin");
  await shown(form).toContain("02:30 on 31 October 2027 happens twice in Europe/Berlin");
  await field("Time zone").fill("america");
  await page.getByRole("option", { name: "America/Adak" }).waitFor();
  await inspect(page, "form-zone-list");
  await field("Time zone").fill("new york");
  await page.getByRole("option", { name: "America/New York" }).click();
  await shown(form).toContain("02:30 on 14 March 2027 does not exist in America/New_York");

  await choose("Repeat", "Every week");
  await form.getByRole("group", { name: "Weekdays", exact: true }).getByText("Sun", { exact: true }).click();
  await form.getByText("If Belfry was down").click();
  await form.getByRole("radio", { name: "Run the latest once" }).check();
  await inspect(page, "form-clock-change");
  await press("Use UTC");
  await shown(form).not.toContain("does not exist");

  await choose("Repeat", "Every month");
  await choose("Day of the month", "31");
  await shown(form).toMatch(/April 2027 has no day 31.*June 2027, September 2027, November 2027 and February 2028/);
  await inspect(page, "form-short-months");
  await press("Use the last day of the month");
  await shown(form).not.toContain("has no day");
  expect((await saved()).trigger).toEqual({
    ...DAILY,
    repeat: "month",
    day: "last",
    at: "02:30",
    timezone: "UTC",
    missed: "latest",
  });
});

test("a delay is fixed, dated or mapped through the picker, and shows its share of the time limit", async () => {
  const delay = (id) => ({ id, type: "delay", for: "15d" });
  const { page, form, field, open, pick, saved } = await edit({
    trigger: { type: "manual", sample: SAMPLE },
    steps: [delay("first"), delay("second"), NOTE],
  });
  await open("second");
  await shown(form).toMatch(/Every run would expire.*30 days of 30 days: the run expires/s);
  await inspect(page, "form-delay-too-long");
  await field("Duration").fill("36");
  await field("Unit of “Duration”").selectOption("hours");
  await shown(form).toContain("16 days 12 hours of 30 days");

  await form.getByText("Until a date").click();
  await field("Date and time").fill("2027-03-28T02:30");
  await shown(form).toContain("does not exist in Europe/Berlin: the clocks go forward. 03:30 CEST is taken.");
  await inspect(page, "form-delay-dated");

  await form.getByText("Until a field's time").click();
  await form.getByRole("button", { name: "Pick a field for “Time”" }).click();
  await shown(page.getByRole("listbox", { name: "Fields" })).toMatch(/starts_at.*wake_at.*Now.*name/s);
  await inspect(page, "form-picker");
  await page.keyboard.press("Escape");
  await pick("Time", "starts_at");
  await field("Offset").fill("24");
  await shown(form).toMatch(/At least 15 days of 30 days.*time_limit/s);
  await field("Time limit").fill("90");
  await shown(form).toContain("At least 15 days of 90 days");
  await inspect(page, "form-delay-mapped");
  const { steps, settings } = await saved();
  expect(steps[1]).toEqual({
    id: "second",
    type: "delay",
    until: "{{ trigger.data.booking.starts_at }}",
    offset: "-24h",
  });
  expect(settings).toEqual({ time_limit: "90d" });
});

test("a delay's offset keeps the local time, and the form reads that back", async () => {
  const delay = { id: "before", type: "delay", until: "{{ trigger.data.booking.starts_at }}", offset: "-36h" };
  const { page, form, field, press, open, pick, saved } = await edit(
    { trigger: { type: "manual", sample: { ...SAMPLE, zone: "Europe/Lisbon" } }, steps: [delay, NOTE] },
    { zone: "Europe/Berlin" },
  );
  const sameTime = field("At the same local time");
  const until = (rest) => `{{ add_calendar(trigger.data.booking.starts_at, ${rest}) }}`;
  await open("before");
  expect(await sameTime.isDisabled()).toBe(true);
  await field("Offset").fill("48");
  await sameTime.check();
  expect((await saved()).steps[0]).toEqual({ id: "before", type: "delay", until: until('"-2 days", "Europe/Berlin"') });

  await page.reload();
  await open("before");
  expect(await sameTime.isChecked()).toBe(true);
  expect(await field("Time").inputValue()).toBe(delay.until);
  expect(await field("Offset").inputValue()).toBe("2");
  await shown(page.locator(".react-flow")).toContain("Until 2 days before ‹booking.starts_at›");
  await inspect(page, "form-delay-same-time");

  await field("Offset").fill("1.5");
  await shown(form).toContain("Give the offset as a whole number of days.");
  await field("Offset").fill("1");
  await field("Unit of “Offset”").selectOption("months");
  await press("Take that zone from a field");
  await shown(form).toContain("Pick the field that holds the zone.");
  await inspect(page, "form-delay-same-time-unfinished");
  await pick("Zone of that local time", "zone");
  expect((await saved()).steps[0].until).toBe(until('"-1 month", trigger.data.zone'));

  await sameTime.uncheck();
  expect((await saved()).steps[0]).toEqual({ ...delay, offset: "-30d" });
});

test("a picked function takes the field before the caret, or the one picked next", async () => {
  const { page, form, field, open, pick, saved } = await edit({
    trigger: { type: "manual", sample: SAMPLE },
    steps: [{ ...NOTE, message: "Dear " }],
  });
  await open("note");
  await pick("Message", "name");
  await pick("Message", "Upper case");
  await page.keyboard.type(", please pay ");
  await form.getByRole("button", { name: "Pick a field for “Message”" }).click();
  await page.getByLabel("Search fields").fill("number");
  await shown(page.getByRole("listbox", { name: "Fields" })).toMatch(/Number functions.*Round.*format_money/s);
  await inspect(page, "form-picker-functions");
  await page.getByRole("option", { name: "Write an amount of money" }).click();
  await form.getByRole("button", { name: "Pick a field for “Message”" }).click();
  await page.getByRole("option", { name: "total 120" }).click();
  const message = 'Dear {{ trigger.data.name.upper() }}, please pay {{ format_money(trigger.data.total, "EUR") }}';
  expect(await field("Message").inputValue()).toBe(message);
  expect((await saved()).steps[0].message).toBe(message);
});

test("a condition and a mail are put together from picked fields and the workspace's names", async () => {
  const steps = [
    { id: "large", type: "branch", cases: [{ when: "", next: "end" }] },
    { id: "remind", type: "email", colour: "<b>red</b>" },
  ];
  const { page, form, field, press, open, pick, choose, saved } = await edit(
    { trigger: { type: "manual", sample: SAMPLE }, steps },
    {
      async prepare(api) {
        await api.setConnection("mail", { type: "smtp", url: "smtp://mail.example.com:587", from: "desk@example.com" });
        await api.setVariable("shop", { value: "Corner Shop" });
      },
    },
  );
  await open("large");
  await pick("Field", "total");
  await field("Comparison").selectOption("is at least");
  await field("Value").pressSequentially("99.5");
  await choose("Then go to", "remind");

  await open("remind");
  await choose("Connection", "mail");
  await field("To, address 1").fill("ada@example.com");
  await pick("Subject", "shop");
  await field("Text").fill("Hello !");
  await page.keyboard.press("ArrowLeft");
  await pick("Text", "name");
  await page.keyboard.type(", welcome");
  const mail = {
    connection: "mail",
    to: "ada@example.com",
    subject: "{{ vars.shop }}",
    text: "Hello {{ trigger.data.name }}, welcome!",
  };
  expect((await saved()).steps).toEqual([
    { ...steps[0], cases: [{ when: "trigger.data.total >= 99.5", next: "remind" }] },
    { ...steps[1], ...mail },
  ]);

  await shown(form).toContain('Unknown field "colour"');
  await press("Remove “colour”");
  expect((await saved()).steps[1]).toEqual({ id: "remind", type: "email", ...mail });
});

const EVERYTHING = {
  trigger: { type: "event", event: ["booked", "moved"], where: "event.data.total > 5", sample: SAMPLE },
  settings: {
    overlap: "replace",
    cancel_on: ["cancelled", { event: "refunded", where: "event.data.whole == true" }],
    rate: { limit: 10, per: "1m" },
  },
  steps: [
    {
      id: "fetch",
      type: "http",
      url: "https://example.com",
      json: { a: 1, b: "x" },
      poll: { until: "response.status == 200" },
    },
    { id: "keep", type: "set", values: { name: "{{ trigger.data.nme +", paid: true } },
    { id: "each", type: "emit", event: "due", each: "{{ steps.fetch.body }}" },
    { id: "mail", type: "email", connection: "mail", to: ["a@example.com", "b@example.com"], subject: "Hi" },
    { id: "text", type: "sms", to: "0151", retry: { attempts: 3 } },
    { id: "answer", type: "wait", event: "confirmed", timeout: "3d", on_timeout: "stop" },
    {
      id: "fork",
      type: "branch",
      cases: [
        { when: 'run.key == "a" && has(trigger.data.name)', next: "end" },
        { when: "size(run.id) > 1", next: "stop" },
      ],
    },
    NOTE,
    { id: "stop", type: "fail", message: "No answer" },
  ],
};

test("every other form is accessible in both themes", async () => {
  const { page, form, field, open, saved } = await edit(EVERYTHING);
  await inspect(page, "form-event");
  for (const { id, type } of EVERYTHING.steps) {
    await open(id);
    await page.getByRole("heading", { name: id, exact: true }).waitFor();
    await inspect(page, `form-${type}`);
  }
  await page.getByRole("button", { name: "Settings", exact: true }).click();
  await inspect(page, "form-settings");

  await field("Most actions").fill("");
  await field("Within any").fill("");
  const rule = form.getByRole("group", { name: "Rule 1" });
  await rule.getByLabel("Field", { exact: true }).fill("event.key");
  await rule.getByLabel("Value").fill("a");
  const { overlap, cancel_on } = EVERYTHING.settings;
  expect(await saved()).toEqual({
    ...EVERYTHING,
    name: "demo",
    settings: { overlap, cancel_on: [{ event: "cancelled", where: 'event.key == "a"' }, cancel_on[1]] },
  });
});

test("named values keep their kinds, and what is half typed stays until it is undone", async () => {
  const { page, form, field, press, open, saved } = await edit({
    steps: [{ id: "keep", type: "set", values: { count: 7, rest: [null] } }],
  });
  await open("keep");
  await field("Content of value 1").fill("");
  await shown(form).toContain("Write a number");
  await page.keyboard.type("-0.5");
  await press("Add value");
  await field("Name of value 3").pressSequentially("count_text");
  await field("Content of value 3").fill("007");
  expect((await saved()).steps[0].values).toEqual({ count: -0.5, rest: [null], count_text: "007" });

  await press("Edit as JSON");
  await field("Values as JSON").fill('{"a": 1}');
  await field("Values as JSON").fill('{"a": ');
  await shown(form).toContain("not valid JSON yet");
  await page.getByRole("button", { name: "Undo" }).click();
  await shown(form).not.toContain("not valid JSON yet");
  expect(await field("Name of value 1").inputValue()).toBe("count");
});

test("a viewer sees the schedule and its occurrences, and can change nothing", async () => {
  const { form, field, press } = await edit({}, { role: "viewer" });
  expect(await field("Time").isEditable()).toBe(false);
  expect(await field("Time zone").isEditable()).toBe(false);
  expect(await form.getByRole("button", { name: "Edit cron expression" }).isDisabled()).toBe(true);
  await press("Show the following ones");
  await shown(form).toContain("Tue 2 Mar, 09:00 CET");
});

test("a 19-digit id is a number in the forms, the YAML and the preview", async () => {
  const ID = "9123456789012345678";
  const values = { fixed: BigInt(ID), typed: "9123456789012345679" };
  const { page, field, open, saved } = await edit({
    trigger: { type: "manual" },
    steps: [{ id: "order", type: "set", values }],
  });
  await open("order");
  expect([await field("Kind of value 1").inputValue(), await field("Content of value 1").inputValue()]).toEqual([
    "Number",
    ID,
  ]);
  await field("Kind of value 2").selectOption("Number");
  await field("Content of value 1").fill("");
  await field("Content of value 1").pressSequentially("9123456789012345677");
  await inspect(page, "form-long-numbers");
  expect(stringifyJson((await saved()).steps[0].values)).toBe(
    '{"fixed":9123456789012345677,"typed":9123456789012345679}',
  );
  await showView(page, "YAML");
  await shown(yaml(page)).toContain("typed: 9123456789012345679");
  await page.getByRole("button", { name: "Preview", exact: true }).click();
  await shown(page.locator("body")).toMatch(/order Sets\s+fixed\s+9123456789012345677/);
  await inspect(page, "preview-long-numbers");
});
