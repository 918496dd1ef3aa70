import { expect, test } from "vitest";
import { forecast, preview } from "./index.ts";

const reminder = {
  name: "reminder",
  trigger: { type: "manual" },
  steps: [
    { id: "payment", type: "wait", event: "invoice.paid", timeout: "3d", on_timeout: "remind", next: "end" },
    { id: "remind", type: "http", url: "{{ vars.shop }}/remind", retry: { attempts: 2 } },
  ],
};
const daily = (more) => ({
  name: "daily",
  trigger: { type: "schedule", repeat: "day", at: "09:00", timezone: "Europe/Berlin", ...more },
  steps: [{ id: "note", type: "log", message: "Done." }],
});

test("a preview takes dates, events, variables and results", async () => {
  const options = { at: new Date("2027-03-01T09:00Z"), key: "a", vars: { shop: "https://shop.example" } };
  const events = [{ at: new Date("2027-03-02T09:00Z"), type: "invoice.paid", key: "a" }];
  expect(await preview(reminder, { ...options, events })).toMatchObject({
    status: "succeeded",
    finished_at: "2027-03-02T09:00:00.000Z",
  });
  expect(await preview(reminder, { ...options, results: { remind: { status: 503 } } })).toMatchObject({
    status: "failed",
    steps: [{}, { started_at: "2027-03-04T09:00:00.000Z", input: { url: "https://shop.example/remind" } }],
  });
});

test("a forecast takes a file's text, holidays, calendars and outages", async () => {
  const text = JSON.stringify(daily({ except: { holidays: "DE", calendar: "closed" } }));
  const { ticks } = await forecast(text, {
    from: "2027-12-23T00:00Z",
    to: new Date("2027-12-29T00:00Z"),
    calendars: { closed: [{ date: "2027-12-24" }] },
    outages: [{ from: "2027-12-27T07:00Z", to: "2027-12-27T10:00Z" }],
  });
  expect(ticks).toMatchObject([
    { at: "2027-12-23T08:00:00.000Z", outcome: "started" },
    { at: "2027-12-27T08:00:00.000Z", outcome: "missed" },
    { at: "2027-12-28T08:00:00.000Z", outcome: "started" },
  ]);
});

test("warnings go by the simulated time, so a user's test does not age", async () => {
  const ended = daily({ ends_at: "2020-06-01T00:00Z" });
  expect((await preview(ended)).problems).not.toEqual([]);
  expect((await preview(ended, { at: "2020-01-01T08:00Z" })).problems).toEqual([]);
  expect((await forecast(ended, { from: "2020-01-01T00:00Z", to: "2020-01-02T00:00Z" })).problems).toEqual([]);
});

test.each([
  [daily({ timezone: "Europe/Berlim" }), {}, /^trigger\.timezone: .*Europe\/Berlin/],
  [daily({ except: { calendar: "closed" } }), {}, /option "calendars"/],
  [daily(), { calendars: { closed: [{ date: "soon" }] } }, /^calendars\.closed\[0\]\.date: /],
  [daily(), { at: "2027-03-01 09:00" }, /^at: .*offset/],
  [daily(), { at: new Date("soon") }, /^at: /],
  [daily(), { result: {} }, /^result: .*results/],
])("bad input is refused with its place (%#)", async (automation, options, message) => {
  await expect(preview(automation, options)).rejects.toMatchObject({
    name: "BelfryError",
    code: "invalid_input",
    message: expect.stringMatching(message),
  });
});
