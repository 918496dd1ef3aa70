import { expect, test } from "vitest";
import { at, manual, NOTE, pause, scheduled } from "../support/rig.ts";
import { inspect, startApp } from "./support/app.ts";

const button = (page, name) => page.getByRole("button", { name, exact: true });
const rows = (page) => page.locator("tbody tr");

test("the list tells each schedule and its next occurrence, and is searched and paged", async () => {
  const app = await startApp({ now: at("08:00") });
  const weekdays = { repeat: "weekday", at: "08:30", timezone: "America/New_York" };
  await app.api.publishAll({
    automations: [
      scheduled(weekdays, [NOTE], { name: "report", title: "A morning report" }),
      scheduled({ repeat: "month", day: "last", at: "18:00" }, [NOTE], { name: "billing" }),
      ...Array.from({ length: 50 }, (_, index) => manual([NOTE], { name: `job-${index}` })),
    ],
  });
  await app.api.pauseAutomation("billing");
  await app.api.saveDraft("idea", manual([], { name: "idea" }));
  await app.api.startRun("report");
  const page = await app.signIn("viewer", "/");
  expect(await rows(page).first().textContent()).toMatch(
    /A morning report.*Active.*weekday.*Mon 3 May, 08:30 EDT in 4 hours.*14:30 for you.*1\ssucceeded/,
  );
  await inspect(page, "automations");
  await button(page, "Page 2").click();
  await expect.poll(() => rows(page).count()).toBe(3);
  await page.getByRole("searchbox").fill("LAST day");
  await expect.poll(() => rows(page).allTextContents()).toEqual([expect.stringMatching(/billing.*None while paused/)]);
  await page.getByText("Draft 0").click();
  await page.getByText("No automation matches").waitFor();
});

test("a new automation starts from an example, and never takes another's place", async () => {
  const app = await startApp();
  const { draft } = await app.publish(manual([NOTE]));
  const page = await app.signIn("editor", "/automations", { expectedFailures: [412] });
  await button(page, "New automation").click();
  await page.getByRole("radio", { name: /Say hello every minute/ }).click();
  const name = page.getByLabel("Name", { exact: true });
  expect(await name.inputValue()).toBe("say-hello-every-minute");
  await name.fill("My Job");
  await button(page, "Create").click();
  await page.getByText(/is not a name.*"my-job"/).waitFor();
  await name.fill("job");
  await button(page, "Create").click();
  await page.getByText('There is already a "job".').waitFor();
  await inspect(page, "automation-new");
  expect((await app.api.getAutomation("job")).draft).toEqual(draft);

  await name.fill("hello");
  await button(page, "Create").click();
  await page.getByRole("heading", { name: "Say hello every minute" }).waitFor();
  expect(await app.api.getAutomation("hello")).toMatchObject({
    state: "draft",
    draft: { trigger: { repeat: "minute" } },
  });
});

test("an automation is paused, resumed, and deleted only with its active runs", async () => {
  const app = await startApp();
  await app.publish(manual([pause("1h")]));
  const { id } = await app.api.startRun("job");
  const page = await app.signIn("editor", "/automations/job/runs", { expectedFailures: [404, 409] });
  await button(page, "Pause").click();
  await button(page, "Resume").waitFor();
  expect(await button(page, "Start a run").isDisabled()).toBe(true);
  await button(page, "Resume").click();
  await button(page, "Pause").waitFor();

  await button(page, "Delete automation").click();
  await button(page, "Delete").click();
  await page.getByRole("dialog").getByRole("alert").waitFor();
  await inspect(page, "automation-delete");
  await page.getByLabel("Cancel its active runs").check();
  await button(page, "Delete").click();
  await page.getByText("No automations yet").waitFor();
  await expect.poll(async () => (await app.api.getRun(id)).status).toBe("cancelled");
});

test("a page says when it is missing, loading, failing or empty", async () => {
  const app = await startApp();
  await app.publish(manual([NOTE]));
  const page = await app.signIn("viewer", "/", { expectedFailures: [404, "ERR_FAILED"] });
  for (const [path, what] of [
    ["/automations/gone", "automation"],
    ["/runs/run_gone", "run"],
    ["/no/where", "page"],
  ]) {
    await page.goto(path);
    await page.getByText(`There is no such ${what}`).waitFor();
  }
  await inspect(page, "not-found");

  const held = new Promise((resolve) => page.route("**/v1/automations/job/metrics?*", resolve, { times: 1 }));
  await page.goto("/automations/job/metrics");
  const request = await held;
  await page.getByRole("status", { name: "Loading" }).waitFor();
  await request.abort();
  await page.getByText("This could not be loaded").waitFor();
  await inspect(page, "load-failed");
  await page.getByText("No run is waiting").waitFor();
  // So that only the choice can make it dark.
  await page.emulateMedia({ colorScheme: "light" });
  await button(page, "Theme").click();
  await page.getByRole("menuitem", { name: "Dark" }).click();
  await page.reload();
  await page.getByText("No run is waiting").waitFor();
  expect(await page.locator("html").getAttribute("data-mantine-color-scheme")).toBe("dark");
});
