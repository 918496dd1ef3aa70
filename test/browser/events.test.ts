import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { button, field } from "./editor-support.ts";
import { inspect, PHONE, startApp } from "./support/app.ts";

const ORDERS = {
  name: "orders",
  trigger: { type: "event", event: "order.placed", where: "event.data.total > 10" },
  settings: { cancel_on: "order.voided", overlap: "queue" },
  steps: [
    { id: "tell", type: "emit", event: "order.seen" },
    { id: "payment", type: "wait", event: "order.paid", timeout: "1d" },
  ],
};
const placed = (key, fields = {}) => ({ type: "order.placed", key, data: { total: 20 }, ...fields });
const rows = (page, name) => page.getByRole("table", { name }).locator("tbody tr");
const effects = (page) => page.getByRole("region", { name: "What it did" });

test("events are sent, followed to their runs and back, and say why they did nothing", async () => {
  const app = await startApp();
  await app.publish(ORDERS);
  const page = await app.signIn("operator", "/events", { expectedFailures: [422] });
  await page.getByText("No events yet").waitFor();
  await button(page, "Send an event").click();
  await page.getByRole("textbox", { name: "Type", exact: true }).fill("order.*");
  await page.getByRole("textbox", { name: "Key", exact: true }).fill("0017");
  await page.getByRole("textbox", { name: "Data", exact: true }).fill('{"total": 20}');
  await page.getByLabel(/^Occurred at/).fill("2026-01-05T10:00:07");
  await button(page, "Send the event").click();
  await page.getByText("is not an event type").waitFor();
  await inspect(page, "event-send");
  await page.getByRole("textbox", { name: "Type", exact: true }).fill("order.placed");
  await button(page, "Send the event").click();
  await effects(page)
    .getByText(/^Started run \w+ of orders/)
    .waitFor();
  await page
    .getByRole("region", { name: "Details" })
    .getByText(/10:00:07/)
    .waitFor();
  await page.getByText("Sent by operator@example.com in the web app").waitFor();
  await inspect(page, "event");
  const eventUrl = page.url();

  await effects(page).getByRole("link", { name: /^run/ }).click();
  await page.getByText("Waits for order.paid with the key 0017").waitFor();
  await page.getByText("Sent 1 event: order.seen").waitFor();
  await inspect(page, "run-wait");
  expect(await page.getByRole("link", { name: "order.placed" }).evaluate((link) => link.href)).toBe(eventUrl);
  const id = `shop:a/b?c=%2F #${"<b>".repeat(70)}.json`;
  await app.api.sendEvents({ type: "order.voided", key: "0017", id });
  await page.getByRole("link", { name: "an event" }).click();
  await page.getByRole("heading", { name: "order.voided" }).waitFor();
  await page.reload();
  await effects(page)
    .getByText(/^Cancelled run/)
    .waitFor();

  await page.goto("/events");
  await app.api.sendEvents([placed("17", { data: {} }), placed("18"), { type: "order.paid", key: "18" }]);
  await rows(page, "Events").getByText("event.data.total is missing").waitFor();
  await rows(page, "Events")
    .getByText(/^Woke run/)
    .waitFor();
  await inspect(page, "events");
  await field(page, "Key").fill("0017");
  await page.waitForURL("/events?key=0017");
  await expect.poll(() => rows(page, "Events").count()).toBe(3);
  await page.setViewportSize(PHONE);
  expect(await page.locator("html").evaluate((html) => html.scrollWidth - html.clientWidth)).toBe(0);
  await inspect(page, "events-phone");
});

test("an event on which the trigger's condition fails leads to a failed run", async () => {
  const app = await startApp();
  await app.publish(ORDERS);
  await app.api.sendEvents(placed("a", { id: "text", data: { total: "600.00" } }));
  const page = await app.signIn("viewer", "/events/text");
  await effects(page)
    .getByText(/^Left the failed run \w+ of orders/)
    .waitFor();
  await inspect(page, "event-failed-start");
  await effects(page).getByRole("link", { name: /^run/ }).click();
  await page.getByText(/^The trigger's "where": /).waitFor();
  expect(await page.getByRole("button", { name: /Retry|Start again/ }).count()).toBe(0);
  await inspect(page, "run-failed-start");
  await page.getByRole("link", { name: "Open its event to replay it" }).click();
  await page.waitForURL("/events/text");
});

test("what came during a pause is replayed, one or all, and a viewer may do neither", async () => {
  const app = await startApp();
  await app.publish(ORDERS);
  await app.api.pauseAutomation("orders");
  await app.api.sendEvents([placed("a", { id: "a" }), placed("b"), placed("c"), { type: "order.voided", key: "c" }]);
  const viewer = await app.signIn("viewer", "/events/a");
  expect(await button(viewer, "Replay").getAttribute("aria-description")).toContain("viewer role may not");
  await viewer.close();

  const page = await app.signIn("operator", "/automations/orders/runs");
  await page.getByText("3 events came while this was paused").waitFor();
  expect(await button(page, "Replay").getAttribute("aria-description")).toBe("It is paused. Resume it first.");
  await inspect(page, "events-missed");
  await button(page, "Resume").click();
  await button(page, "Pause").waitFor();
  await page.goto("/events/a");
  await button(page, "Replay").click();
  await effects(page)
    .getByText(/^Started run/)
    .waitFor();
  await page.goBack();
  await button(page, "Replay").click();
  await button(page, "Replay 2 events").click();
  await page.getByText(/1 event started a run. 1 event did nothing, because an event that occurred later/).waitFor();
  await expect.poll(() => rows(page, "Runs").count()).toBe(2);
  expect(await page.getByText("came while this was paused").count()).toBe(0);
});

test("the runs of a filter are counted, changed and exported", async () => {
  const app = await startApp();
  await app.publish(ORDERS);
  await app.api.sendEvents([placed("=a"), placed("=a"), placed("b")]);
  const page = await app.signIn("operator", "/runs?key=%3Da");
  const act = async (name) => {
    await button(page, "Act on all").click();
    await page.getByRole("menuitem", { name }).click();
  };
  await page.getByText("In line behind another run with its key").waitFor();
  await act("Retry");
  await page.getByText("No failed run matches").waitFor();
  await button(page, "Go back").click();
  await act("Cancel active");
  await page.getByText("2 active runs match").waitFor();
  await inspect(page, "bulk-count");
  await button(page, "Cancel 2 runs").click();
  await page.getByText("Cancelled 2 of 2 runs.").waitFor();
  await page.reload();
  await page.getByText("Cancelled 2 of 2 runs.").waitFor();
  await button(page, "Dismiss").click();
  await page.goto(`${page.url()}&status=cancelled`);
  await act("Retry failed or cancelled");
  await button(page, "Retry 2 runs").click();
  await page.getByText(/Retried 1 of 2 runs.1 run left alone: another run is active/).waitFor();
  expect(await page.getByText("Cancelled 2 of 2 runs.").count()).toBe(0);
  await inspect(page, "bulk-done");
  expect((await app.api.listRuns({ key: "b" })).data[0].status).toBe("waiting");

  await page.goto(page.url().replace("&status=cancelled", ""));
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export CSV").click()]);
  const csv = readFileSync(await download.path(), "utf8");
  expect(csv).toMatch(/^\uFEFFid,automation.*\r\n(run_\w+,orders,1,'=a,.*\r\n){2}$/);
});
