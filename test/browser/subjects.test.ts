import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { button } from "./editor-support.ts";
import { inspect, PHONE, startApp } from "./support/app.ts";

const REMINDER = {
  name: "reminder",
  trigger: { type: "event", event: "visit.booked" },
  settings: { cancel_on: "visit.cancelled", subject: "{{ trigger.data.email }}" },
  steps: [
    { id: "pause", type: "delay", for: "1d" },
    {
      id: "remind",
      type: "email",
      connection: "mail",
      to: "{{ trigger.data.email }}",
      subject: "See you",
      text: "Until <b>ten</b>.",
    },
  ],
};
const EMAIL = "ada@example.com";
/** A page can refresh itself between the deletion and its leaving. */
const WHILE_LEAVING = { expectedFailures: [404] };
const region = (page, name) => page.getByRole("region", { name });

async function startWithVisit() {
  const app = await startApp();
  await app.api.setConnection("mail", { type: "smtp", url: "smtp://example.com", from: "desk@example.com" });
  await app.publish(REMINDER);
  await app.api.sendEvents({
    type: "visit.booked",
    id: "first",
    key: "visit-17",
    subject: EMAIL,
    data: { email: EMAIL },
  });
  return app;
}

test("a subject is found from its run, shows its plan, and is exported and erased", async () => {
  const app = await startWithVisit();
  const steps = [{ id: "invite", type: "emit", event: "visit.booked", key: "visit-18", data: { email: EMAIL } }];
  await app.publish({ name: "campaign", trigger: { type: "manual" }, steps });
  await app.api.startRun("campaign", {});
  const page = await app.signIn("admin", `/runs?subject=${EMAIL}`, WHILE_LEAVING);
  await page
    .getByRole("link", { name: /^reminder/ })
    .first()
    .click();
  await page.getByRole("link", { name: EMAIL }).click();
  await region(page, "Planned").getByRole("button", { name: "Content" }).first().click();
  await page.getByText("Until <b>ten</b>.").waitFor();
  expect(await region(page, "Planned").innerText()).toContain("Unless visit.cancelled comes first.");
  await inspect(page, "subject");
  const size = page.viewportSize();
  await page.setViewportSize(PHONE);
  await inspect(page, "subject-phone");
  await page.setViewportSize(size);

  const [saved] = await Promise.all([page.waitForEvent("download"), button(page, "Export as JSON").click()]);
  expect(JSON.parse(readFileSync(await saved.path(), "utf8")).runs).toHaveLength(2);

  await button(page, "Erase").click();
  await button(page, "Erase it").click();
  await page.getByText("Type it exactly").waitFor();
  await inspect(page, "subject-erase");
  await page.getByLabel(/^To confirm/).fill(EMAIL);
  await button(page, "Erase it").click();
  await page.getByText("Nothing is stored under this subject").waitFor();
  await page.getByText("their lists may still hold its data").getByRole("link").waitFor();
  await inspect(page, "subject-erased");
  await page.getByText("their lists may still hold its data").getByRole("link").click();
  await button(page, "Delete").click();
  await inspect(page, "run-delete");
  await button(page, "Delete the run").click();
  await page.getByText("No runs yet").waitFor();
});

test("the editor maps a subject, and an admin deletes an event and a workspace", async () => {
  const app = await startWithVisit();
  const page = await app.signIn("admin", "/events/first", WHILE_LEAVING);
  await page.getByRole("link", { name: EMAIL }).waitFor();
  await button(page, "Delete").click();
  await button(page, "Delete the event").click();
  await page.getByText("No events yet").waitFor();
  await inspect(page, "events-by-subject");

  await page.goto("/automations/reminder");
  await button(page, "Settings").click();
  expect(await page.getByRole("textbox", { name: "Subject" }).inputValue()).toBe("{{ trigger.data.email }}");
  await inspect(page, "settings-subject");

  const headers = { origin: app.url };
  const { id } = await (await page.request.post("/v1/workspaces", { data: { name: "Shop" }, headers })).json();
  await page.goto(`/settings?workspace=${id}`);
  await button(page, "Delete").click();
  await page.getByLabel(/^To confirm/).fill("Shop");
  await inspect(page, "workspace-delete");
  await button(page, "Delete the workspace").click();
  await page.getByRole("link", { name: /reminder/i }).waitFor();
});
