import { expect, test } from "vitest";
import { inspect, PHONE, startApp } from "./support/app.ts";

const NOW = "2027-03-08T07:00:00Z";
const NOTE = { id: "note", type: "log", message: "Hello" };
const automation = (timing, steps = [NOTE]) => ({
  name: "demo",
  trigger: { type: "schedule", timezone: "Europe/Berlin", ...timing },
  steps,
});

async function choose(page, label, option) {
  await page.getByRole("combobox", { name: label, exact: true }).click();
  await page.getByRole("option", { name: option, exact: true }).click();
}

test("every second week, a business day and a schedule for each key are built in the form", async () => {
  const app = await startApp({ now: NOW });
  await app.publish(automation({ repeat: "week", weekdays: ["fri"], at: "09:00" }));
  const page = await app.signIn("editor", "/automations/demo");
  await page.getByText("Every Friday at 09:00").first().click();
  const next = page.getByRole("region", { name: "Next occurrence" });
  await page.getByLabel("Every how many weeks").fill("2");
  await next.getByText("Every 2 weeks on Friday at 09:00 (Europe/Berlin), from 00:00 on 8 March 2027").waitFor();
  await inspect(page, "schedule-every");
  await choose(page, "Repeat", "Every year");
  await choose(page, "Month", "April");
  await page.getByText("Business day", { exact: true }).click();
  await choose(page, "Which one", "The last business day");
  await next.getByText("Fri 30 Apr, 09:00").first().waitFor();
  await choose(page, "Repeat", "At an interval");
  await page.getByText("A schedule for each key", { exact: true }).click();
  await page.getByLabel("Each key has its own schedule").check();
  await page.getByText("A schedule for each key. By default: Every 15 minutes").first().waitFor();
  await page.keyboard.press("Control+s");
  await expect
    .poll(async () => (await app.api.getAutomation("demo")).draft.trigger)
    .toMatchObject({ repeat: "interval", every: "15m", keyed: true });
});

test("a key's schedule is found, edited, paused, added and deleted", async () => {
  const app = await startApp({ now: NOW });
  await app.publish(automation({ keyed: true, repeat: "day", at: "09:00" }));
  const data = { access_token: "0123456789abcdef" };
  await app.api.setSchedules(
    "demo",
    Array.from({ length: 12 }, (_, index) => ({ key: `user-${index}`, at: `${9 + (index % 5) * 2}:00`, data })),
  );
  const page = await app.signIn("operator", "/automations/demo/schedules");
  await page.getByText("The busiest hour has 3").waitFor();
  await inspect(page, "schedules");
  await page.getByLabel("Search keys").fill("user-3");
  await expect.poll(() => page.getByRole("row").count()).toBe(2);
  await page.getByRole("button", { name: "Edit user-3" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Time", { exact: true }).fill("18:30");
  await inspect(page, "schedule-of-a-key");
  await dialog.getByRole("button", { name: "Save" }).click();
  await page.getByText("Every day at 18:30").first().waitFor();
  const run = await app.api.startBackfill("demo", { from: "2027-03-07T00:00Z", to: NOW, key: "user-3", dry_run: true });
  expect([(await app.api.getSchedule("demo", "user-3")).fields, run]).toEqual([
    { at: "18:30" },
    { occurrences: [{ at: "2027-03-07T17:30:00.000Z" }] },
  ]);
  await page.getByRole("button", { name: "Pause user-3" }).click();
  await page.getByRole("button", { name: "Resume user-3" }).waitFor();

  await page.getByRole("button", { name: "Add a schedule" }).click();
  await dialog.getByLabel("Key", { exact: true }).fill("user-3");
  await dialog.getByRole("button", { name: "Save" }).click();
  await dialog.getByText("This key has a schedule already").waitFor();
  await dialog.getByLabel("Key", { exact: true }).fill("user-30");
  await dialog.getByRole("button", { name: "Save" }).click();
  await page.getByRole("button", { name: "Delete user-3", exact: true }).click();
  await dialog.getByRole("button", { name: "Delete" }).click();
  await expect
    .poll(async () => (await app.api.listSchedules("demo", { search: "user-3" })).data)
    .toMatchObject([{ key: "user-30", fields: {} }]);
});

test("a backfill is started from the tick log, which explains a pause, and the forecast shows the past", async () => {
  const app = await startApp({ now: NOW });
  await app.publish(automation({ repeat: "day", at: "09:00" }));
  await app.api.pauseAutomation("demo");
  await app.api.resumeAutomation("demo");
  const page = await app.signIn("operator", "/automations/demo/runs", { expectedFailures: [422] });
  const log = page.getByRole("region", { name: "Tick log" });
  await log.getByText(/^Paused by the key .*, until/).waitFor();
  await log.getByRole("button", { name: "Backfill" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("From").fill("2027-01-01T00:00");
  await dialog.getByLabel("Run them even if they have run before").waitFor();
  await dialog.getByLabel("From").fill("2027-03-05T00:00");
  await dialog.getByText("Without a run: Fri 5 Mar, 09:00 CET; Sat 6 Mar").waitFor();
  await inspect(page, "backfill");
  await dialog.getByRole("button", { name: "Start 3 runs" }).click();
  await log.getByText("Started 3 of 3 runs: 3 succeeded.").waitFor();
  await expect.poll(() => log.getByText("A backfill started").count()).toBe(3);
  await inspect(page, "tick-log-backfilled");

  await page.getByRole("link", { name: "Forecast" }).click();
  await page.getByRole("button", { name: "Saturday 6 March: 1 backfilled" }).click();
  await page
    .getByRole("region", { name: "What happened on Saturday 6 March" })
    .getByText("A backfill started")
    .waitFor();
  await inspect(page, "forecast-past");
});

test("the upcoming page names bursts and runs that will expire", async () => {
  const app = await startApp({ now: NOW });
  await app.publish(automation({ repeat: "hour" }));
  const steps = [{ id: "pause", type: "delay", for: "{{ trigger.data.wait }}" }];
  await app.publish({
    name: "reminder",
    trigger: { type: "event", event: "go" },
    settings: { time_limit: "20h" },
    steps,
  });
  await app.api.sendEvents(
    [...Array(120).fill("3h"), "5h", "5h", "9h", "2d"].map((wait) => ({ type: "go", data: { wait } })),
  );
  const page = await app.signIn("viewer", "/upcoming");
  await page.getByText("reminder has 120 runs that wake.").waitFor();
  await page.getByText("reminder has 1 run that expires.").waitFor();
  await inspect(page, "upcoming");
  await page.setViewportSize(PHONE);
  await page.getByText("Week", { exact: true }).click();
  await page.getByText("Each bar is 3 hours").waitFor();
  await inspect(page, "upcoming-phone");
});

test("the sections stay in one row at any width", async () => {
  const app = await startApp({ now: NOW });
  const page = await app.signIn("viewer", "/upcoming");
  const links = page.getByRole("navigation", { name: "Main" }).getByRole("link");
  await links.first().waitFor();
  for (const width of [360, PHONE.width, 560, 705, 1025]) {
    await page.setViewportSize({ ...PHONE, width });
    const tops = await links.evaluateAll((all) => all.map((link) => link.offsetTop));
    expect(new Set(tops).size, `${width} pixels`).toBe(1);
  }
});
