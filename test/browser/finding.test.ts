import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { at, CALL, manual, NOTE, onEvent, pause } from "../support/rig.ts";
import { inspect, PHONE, startApp } from "./support/app.ts";

const button = (page, name) => page.getByRole("button", { name, exact: true });
const rows = (page) => page.getByRole("table", { name: "Runs" }).locator("tbody tr");
const shown = (page, text) => page.getByText(text).waitFor();

test("runs and events are searched, narrowed to a period, counted and paged, and Back keeps the page", async () => {
  const app = await startApp({ now: at("08:00") });
  const steps = [{ id: "payment", type: "wait", event: "paid" }, pause("1d")];
  await app.publish(onEvent({ event: "booked" }, steps, { settings: { overlap: "allow" } }));
  await app.api.sendEvents(Array(103).fill({ type: "booked", key: "Order-17" }));
  await app.skip("2h");
  await app.api.sendEvents([
    { type: "booked", key: "late" },
    { type: "paid", key: "Order-17", id: "paid" },
  ]);
  const [late] = (await app.api.listRuns({ key: "late" })).data;

  const page = await app.signIn("operator", "/runs?status=faild", { expectedFailures: [422] });
  await shown(page, /"faild" is not a choice here.*"failed"/);
  expect([await button(page, "Act on all").count(), await rows(page).count()]).toEqual([0, 0]);
  await inspect(page, "runs-unknown-status");
  await page.goto("/runs?stauts=failed");
  await shown(page, /the filter "stauts", which does not exist.*"status"/);
  expect(await button(page, "Act on all").count()).toBe(0);
  await button(page, "Clear filters").click();
  await shown(page, "104 runs match");
  const search = page.getByRole("searchbox", { name: "Search runs" });
  await search.fill(late.id.slice(-6));
  await shown(page, "1 run matches");
  await rows(page).getByText("late").waitFor();
  await search.fill("oRDER");
  await shown(page, "103 runs match");

  const cursorAfter = async (cursor) => (await app.api.listRuns({ search: "oRDER", cursor })).next_cursor;
  const reached = (cursor) => expect.poll(() => new URL(page.url()).searchParams.get("cursor")).toBe(cursor);
  const second = await cursorAfter(undefined);
  for (const cursor of [second, await cursorAfter(second)]) {
    await button(page, "Older runs").click();
    await reached(cursor);
  }
  await expect.poll(() => rows(page).count()).toBe(3);
  await rows(page).first().getByRole("link").click();
  await page.getByRole("button", { name: /^payment/ }).click();
  await page.getByRole("link", { name: "paid" }).click();
  await shown(page, "103 effects");
  await button(page, "Later effects").click();
  await expect.poll(() => page.getByText(/^Woke run/).count()).toBe(3);
  await inspect(page, "event-effects");
  await page.evaluate(() => history.go(-3));
  await expect.poll(() => rows(page).count()).toBe(3);
  await button(page, "Newer runs").click();
  await reached(second);

  await button(page, "Clear filters").click();
  await page.getByLabel("From", { exact: true }).fill("2027-05-03T11:00");
  await shown(page, "1 run matches");
  expect(new URL(page.url()).searchParams.get("from")).toBe(at("09:00"));
  await inspect(page, "runs-period");
  await button(page, "Act on all").click();
  await page.getByRole("menuitem", { name: "Cancel active" }).click();
  await page.getByRole("dialog").getByText("Mon 3 May, 11:00 CEST").waitFor();
  await button(page, "Cancel 1 run").click();
  await shown(page, "Cancelled 1 of 1 run.");
  await page.setViewportSize(PHONE);
  await inspect(page, "runs-period-phone");

  await page.goto(`/events?to=${at("09:00")}`);
  await shown(page, "103 events match");
  expect(await page.getByLabel("Before").inputValue()).toBe("2027-05-03T11:00");
  await page.goto("/automations?state=pasued");
  await shown(page, /the state "pasued", which does not exist.*"paused"/);
});

test("a wake outside the window is warned of, a cancelled run's attempt is seen to end, and the run starts again", async () => {
  const answers = [];
  const server = createServer((_request, response) => answers.push(response));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close().closeAllConnections());
  const host = `127.0.0.1:${server.address().port}`;
  const app = await startApp({ now: at("08:00"), allowHosts: [host] });
  const window = { timezone: "Europe/Berlin", from: "12:00", to: "17:00" };
  await app.publish(
    manual([
      { ...pause("1d"), window },
      { ...CALL, url: `http://${host}/` },
    ]),
  );
  const { id } = await app.api.startRun("job", { key: "a", data: { name: "Ada" } });
  const page = await app.signIn("operator", `/runs/${id}`);
  await button(page, "Move").click();
  await page.getByLabel("Date and time").fill("2027-05-05T03:00");
  await shown(page, /03:00 on 5 May 2027 is outside the window \(12:00 to 17:00, Europe\/Berlin\)/);
  await inspect(page, "run-move-outside");
  await button(page, "Go back").click();
  await button(page, "Wake now").click();
  await button(page, "Wake it anyway").click();

  await expect.poll(() => answers.length).toBe(1);
  await app.api.cancelRun(id);
  const attempts = page.getByRole("list", { name: "Attempts of call" });
  await shown(page, "Cancelled by an operator");
  await attempts.getByText("Running").waitFor();
  answers[0].end();
  await page.getByText("answered 200").waitFor({ timeout: 20_000 });
  await shown(page, "A retry goes on by version 1");
  await inspect(page, "run-cancelled");

  await app.publish(manual([{ ...NOTE, message: "Hello {{ trigger.data.name }}" }]));
  await button(page, "Start again with this data").click();
  await button(page, "Start a new run").click();
  await shown(page, "Hello Ada");
  await page.getByRole("link", { name: `run ${id.slice(-6)}` }).waitFor();
  await inspect(page, "run-again");
});
