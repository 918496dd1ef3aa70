import { expect, test } from "vitest";
import { inspect, PHONE, startApp } from "./support/app.ts";

const NOW = "2027-03-08T07:00:00Z";

function automation(trigger) {
  return { name: "demo", trigger, steps: [{ id: "note", type: "log", message: "Hello" }] };
}

function schedule(timing) {
  return automation({ type: "schedule", timezone: "Europe/Berlin", ...timing });
}

async function forecast(definition, options?) {
  const app = await startApp({ now: NOW });
  await app.publish(definition);
  const page = await app.signIn("viewer", "/automations/demo/forecast", options);
  const day = (date) => page.getByRole("button", { name: new RegExp(`day ${date}: `) });
  return { app, page, day, told: (date) => expect.poll(() => day(date).locator("> :first-child").textContent()) };
}

test("a run's length comes from the workspace's variables, or is said to be unknown", async () => {
  const steps = [{ id: "pause", type: "delay", for: "{{ vars.pause }}" }];
  const { app, page, told } = await forecast({ ...schedule({ repeat: "day", at: "09:00" }), steps });
  const doubt = page.getByRole("note").getByText("How long a run takes is not known");
  await doubt.waitFor();
  await inspect(page, "forecast-unknown");
  await app.api.setVariable("pause", { value: "30h" });
  await page.reload();
  await told("9 March").toContain("1 skipped");
  expect(await doubt.count()).toBe(0);
});

test("a supposed outage, pause or run time changes the outcomes", async () => {
  const { page, day, told } = await forecast(schedule({ repeat: "day", at: "02:30", missed: "latest" }), {
    zone: "Asia/Tokyo",
  });
  await told("10 March").toBe("Wednesday 10 March: 1 started");
  await told("28 March").toBe("Sunday 28 March: no ticks, with a note");
  await page.getByRole("note").getByText("02:30 on 28 March 2027 does not exist").waitFor();

  await day("10 March").click();
  await page.getByRole("button", { name: "Add an outage" }).click();
  const until = page.getByRole("group", { name: "Outage" }).getByLabel("Until");
  await until.fill("2027-03-09T12:00");
  await page.getByText("It must end after it starts.").waitFor();
  await until.fill("2027-03-11T12:00");
  await told("10 March").toContain("1 missed, outage");
  await told("11 March").toContain("1 caught up, outage");
  await page.getByText("No run: Belfry is down. Your time: Wed 10:30.").waitFor();

  await day("16 March").click();
  await page.getByRole("button", { name: "Add a pause" }).click();
  await told("16 March").toContain("no ticks, paused");

  await page.getByLabel("Unit of “Each run takes”").selectOption("hours");
  await page.getByLabel("Each run takes", { exact: true }).fill("30");
  await told("17 March").toContain("1 started");
  await told("18 March").toContain("1 skipped");
  await day("18 March").click();
  await inspect(page, "forecast-supposed");

  await page.getByRole("button", { name: "Reset" }).click();
  await page.getByText("Ticks to come: 22 started", { exact: true }).waitFor();
});

test("a schedule for every minute can be followed to any day", async () => {
  const { page, day, told } = await forecast(schedule({ repeat: "minute" }));
  await told("9 March").toContain("1,440 started");
  await told("28 March").toContain("choose it to see");
  await day("28 March").click();
  await told("28 March").toContain("1,380 started");
  await inspect(page, "forecast-dense");
  await page.getByRole("button", { name: "Next month" }).click();
  await told("1 April").toContain("1,440 started");
  await page.setViewportSize(PHONE);
  await inspect(page, "forecast-phone");
});

test("an unfinished draft or one without a schedule says so, and the live version is still forecast", async () => {
  const { app, page, told } = await forecast(schedule({ repeat: "weekday", at: "09:00" }));
  await told("13 March").toContain("no ticks");
  await app.api.saveDraft("demo", automation({ type: "manual" }));
  await page.reload();
  await page.getByText("Only a schedule has a forecast").waitFor();
  await app.api.saveDraft("demo", schedule({ cron: "<b>0</b> 9 * * *" }));
  await page.reload();
  await page.getByText(/trigger\.cron: .*<b>0<\/b>/).waitFor();
  await inspect(page, "forecast-unfinished");
  await page.getByText("Live version 1").click();
  await told("12 March").toContain("1 started");
});
