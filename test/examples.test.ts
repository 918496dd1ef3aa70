import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { answerPreview } from "../src/core/foresight/preview.ts";
import { readDocument } from "../src/document/read.ts";

const FOLDER = new URL("../examples/", import.meta.url);
const NOW = "2027-03-22T09:00:00.000Z";

const example = (name) => readDocument(readFileSync(new URL(`${name}.yaml`, FOLDER), "utf8")).value;
const preview = (name, options = {}, now = NOW) =>
  answerPreview({ automation: example(name), ...options }, Date.parse(now));
const pathOf = (run) => `${run.steps.map(({ id }) => id).join(" ")}: ${run.status}`;
const step = (run, name) => run.steps.find(({ id }) => id === name);
const event = (type, key, at, data = {}) => ({ events: [{ type, key, at, data }] });

const NAMES = readdirSync(FOLDER).flatMap((file) => (file.endsWith(".yaml") ? [file.slice(0, -5)] : []));

test.each(NAMES)("%s introduces itself, and previews beside the others with no flag or warning in any year", (name) => {
  expect(example(name)).toMatchObject({ name, title: expect.any(String), description: expect.any(String) });
  for (const now of [NOW, "2041-11-03T05:30Z"]) {
    expect(preview(name, { called: NAMES.map(example) }, now)).toMatchObject({ status: "succeeded", problems: [] });
  }
});

test("the appointment reminder mails a day ahead, and tells the desk unless it is confirmed", () => {
  const run = preview("appointment-reminder");
  expect(pathOf(run)).toBe("day_before remind confirmation tell_desk: succeeded");
  expect(step(run, "remind")).toMatchObject({
    started_at: "2027-03-28T08:00:00.000Z",
    input: { to: "ada@example.com", text: "Hello Ada, please confirm your appointment." },
  });
  expect(step(run, "tell_desk").started_at).toBe("2027-03-28T20:00:00.000Z");
  expect(JSON.stringify(step(run, "tell_desk").input)).toContain("apt-17");
  expect(preview("appointment-reminder", { key: "other" }).key).toBe("other");

  const after = (type) => preview("appointment-reminder", event(type, "apt-17", "2027-03-25T00:00Z"));
  expect(pathOf(after("appointment.confirmed"))).toBe("day_before remind confirmation: succeeded");
  expect(pathOf(after("appointment.cancelled"))).toBe("day_before: cancelled");
  expect(after("appointment.moved").cancelled_by.reason).toBe("replaced");
  expect(pathOf(preview("appointment-reminder", { at: "2027-03-28T12:00Z" }))).toBe("day_before: succeeded");
});

test("the weekday report mails what it fetched", () => {
  const run = preview("weekday-report", { results: { tickets: { body: { open: 7 } } } });
  expect(step(run, "tickets").input.url).toBe("https://desk.example.com/tickets/summary?day=2027-03-22");
  expect(step(run, "report")).toMatchObject({
    started_at: "2027-03-22T12:30:00.000Z",
    input: { subject: "Tickets on Monday, March 22", text: "Good morning. Open tickets: 7." },
  });
});

test("the trial follow-up helps only an unused account, and stops at a purchase", () => {
  const after = (type) => preview("trial-follow-up", event(type, "acme", "2027-03-23T00:00Z"));
  expect(pathOf(preview("trial-follow-up"))).toBe("first_project offer_help three_days_left remind: succeeded");
  expect(pathOf(after("project.created"))).toBe("first_project three_days_left remind: succeeded");
  expect(step(after("project.created"), "remind")).toMatchObject({
    started_at: "2027-04-02T09:00:00.000Z",
    input: { to: "grace@example.com", subject: "Your trial ends in three days" },
  });
  expect(pathOf(after("subscription.started"))).toBe("first_project: cancelled");
});

test("an unpaid invoice is chased until it is paid", () => {
  const run = preview("unpaid-invoice");
  expect(pathOf(run)).toBe("payment remind late_payment tell_accounting: succeeded");
  expect(step(run, "remind")).toMatchObject({
    started_at: "2027-04-05T09:00:00.000Z",
    input: { subject: "Invoice INV-1042 is due", text: expect.stringContaining("480 EUR") },
  });
  const paid = (at) => pathOf(preview("unpaid-invoice", event("invoice.paid", "INV-1042", at)));
  expect(paid("2027-04-01T00:00Z")).toBe("payment: succeeded");
  expect(paid("2027-04-06T00:00Z")).toBe("payment remind late_payment: succeeded");
});

test("the failure alert tells of a failed run and of an overdue automation", () => {
  const failed = preview("failure-alert");
  expect(pathOf(failed)).toBe("kind tell_failure quiet_time: succeeded");
  expect(step(failed, "tell_failure").input).toMatchObject({
    subject: "A run of weekday-report did not succeed",
    text: expect.stringContaining("The server answered 503."),
  });
  // A preview supposes the trigger's first type.
  const automation = example("failure-alert");
  automation.trigger.event.reverse();
  const overdue = preview("failure-alert", { automation, data: { automation: "a", since: NOW, expected_every: "4d" } });
  expect(pathOf(overdue)).toBe("kind tell_overdue quiet_time: succeeded");
  expect(step(overdue, "tell_overdue").input.text).toBe(`No run has succeeded since ${NOW}. One is expected every 4d.`);
  automation.trigger.event = "belfry.event.failed";
  const passedOver = preview("failure-alert", {
    automation,
    data: { automation: "a", event_id: "e", error: { message: "No." } },
  });
  expect(step(passedOver, "tell_passed_over").input.text).toBe("No.\nFor the event: belfry events show e\n");
});

test("the fan-out emits a booking for each appointment", () => {
  const appointments = [{ id: "apt-1" }, { id: 2 }];
  const run = preview("fan-out-appointments", { results: { fetch: { body: { appointments } } } });
  expect(step(run, "fetch").input.url).toBe("https://calendar.example.com/appointments?day=2027-03-24");
  expect(step(run, "announce").input.events).toEqual([
    { type: "appointment.booked", key: "apt-1", occurred_at: run.accepted_at, data: { id: "apt-1" } },
    { type: "appointment.booked", key: "2", occurred_at: run.accepted_at, data: { id: 2 } },
  ]);
});

test("the nightly dunning mails each customer the sum of their invoices", () => {
  const invoice = (customer, number, total) => ({ customer: `${customer}@example.com`, number, total });
  const data = [invoice("ada", "A", 1200.4), invoice("bob", "B", 5), invoice("ada", "C", 34.1)];
  const run = preview("nightly-dunning", { called: [example("dun-customer")], results: { fetch: { body: { data } } } });
  expect(run.children.map((child) => step(child, "remind").input)).toMatchObject([
    { to: "ada@example.com", subject: "€1,234.50 is overdue", text: expect.stringContaining("A, C.") },
    { to: "bob@example.com", subject: "€5.00 is overdue" },
  ]);
  expect(step(run, "summary").input.json).toEqual({ text: "2 reminded, 0 failed" });
});

test("every minute calls the receiver five seconds after the tick", () => {
  expect(step(preview("every-minute"), "hello")).toMatchObject({
    started_at: "2027-03-22T09:00:05.000Z",
    input: { method: "POST", url: "http://127.0.0.1:8080/hello" },
  });
});
