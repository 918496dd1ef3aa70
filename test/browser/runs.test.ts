import { expect, test } from "vitest";
import { LARGE, LARGE_START } from "../support/large-run.ts";
import { at, CALL, manual, NOTE, pause, scheduled } from "../support/rig.ts";
import { startEndpoint, startTokenExchange } from "../support/sending.ts";
import { inspect, PHONE, startApp } from "./support/app.ts";

const button = (page, name) => page.getByRole("button", { name, exact: true });
const status = (page, label) => page.getByRole("status").getByText(label, { exact: true });
const rows = (page) => page.getByRole("table", { name: "Runs" }).locator("tbody tr");
const UNTIL = { id: "until_due", type: "delay", until: "{{ trigger.data.due }}" };

test("a mapped delay is seen waiting, and then finishing", async () => {
  const app = await startApp({ now: at("08:00") });
  await app.publish(manual([UNTIL, NOTE]));
  const page = await app.signIn("operator", "/automations/job/runs");
  await button(page, "Start a run").click();
  await page.getByLabel("Data").fill("{ due: 1 }");
  await button(page, "Start the run").click();
  await page.getByText("This is not valid JSON yet.").waitFor();
  await inspect(page, "start-run");
  await page.getByLabel("Data").fill(JSON.stringify({ due: at("10:30") }));
  await button(page, "Start the run").click();

  await status(page, "Waiting").waitFor();
  expect(await page.getByRole("note").textContent()).toMatch(
    /^Waiting until Mon 3 May, 12:30 CEST \(in 2 hours \d+ minutes\)Delayed at step until_due/,
  );
  await inspect(page, "run-waiting");
  await app.skip("150m");
  await status(page, "Succeeded").waitFor();
  await page.getByRole("button", { name: /^until_due.*Waited 2 hours/ }).click();
  expect(await page.getByRole("figure", { name: "Output of until_due" }).textContent()).toContain(at("10:30"));
});

test("an operator moves, cancels, retries and wakes a run", async () => {
  const app = await startApp({ now: at("08:00") });
  await app.publish(manual([pause("1d"), NOTE]));
  const { id } = await app.api.startRun("job");
  const page = await app.signIn("operator", `/runs/${id}`);
  await button(page, "Move").click();
  await page.getByLabel("Date and time").fill("2027-10-31T02:30");
  await page.getByText(/twice on that day.*the run would expire/).waitFor();
  await inspect(page, "run-move");
  await page.getByLabel("Date and time").fill("2027-05-10T09:00");
  const zone = page.getByRole("dialog").getByLabel("Time zone").and(page.locator("input"));
  await zone.fill("Lundon");
  await page.keyboard.press("Tab");
  await button(page, "Move it").click();
  await page.getByText('"Lundon" is not chosen yet').waitFor();
  await zone.fill("London");
  await page.keyboard.press("Tab");
  await button(page, "Move it").click();
  await page.getByRole("note").getByText("Mon 10 May, 10:00 CEST").waitFor();
  expect((await app.api.getRun(id)).wake_at).toBe("2027-05-10T08:00:00.000Z");

  await button(page, "Cancel").click();
  await button(page, "Go back").click();
  await expect.poll(() => page.locator(":focus").textContent()).toBe("Cancel");
  await page.keyboard.press("Enter");
  await button(page, "Cancel the run").click();
  await status(page, "Cancelled").waitFor();
  await button(page, "Retry from where it stopped").click();
  await button(page, "Wake now").click();
  await status(page, "Succeeded").waitFor();
});

test("a wake from a page that is out of date leaves the next delay alone", async () => {
  const app = await startApp({ now: at("08:00") });
  await app.publish(manual([pause("1d"), { ...pause("7d"), id: "later" }, NOTE]));
  const { id } = await app.api.startRun("job");
  const page = await app.signIn("operator", `/runs/${id}`, { expectedFailures: [409] });
  await page.route("**/wake", async (route) => {
    await app.api.wakeRun(id);
    await route.continue();
  });
  await button(page, "Wake now").click();
  await page.getByText('It is at "later"').waitFor();
  await inspect(page, "run-step-left");
  expect((await app.api.getRun(id)).waiting.step).toBe("later");
});

test("the tick log says why a tick did not run, and leads to the run that blocked it", async () => {
  const app = await startApp({ now: at("08:30") });
  await app.publish(scheduled({ repeat: "hour" }, [pause("90m"), NOTE]));
  const ticks = async () => (await app.api.listTicks("job")).data;
  for (const [index, duration] of ["30m", "1h", "3h"].entries()) {
    await app.skip(duration);
    await expect.poll(async () => (await ticks()).length).toBeGreaterThan(index);
  }
  const page = await app.signIn("viewer", "/automations/job/runs");
  const log = page.getByRole("region", { name: "Tick log" });
  await log.getByText(/Did not run, nor did any tick up to Mon 3 May, 12:00 UTC/).waitFor();
  await expect.poll(() => rows(page).count()).toBe(2);
  await inspect(page, "tick-log");

  const skipped = log.getByRole("listitem").filter({ hasText: "10:00 UTC" });
  expect(await skipped.textContent()).toMatch(/Skipped.*because run \w+ was still active/);
  await skipped.getByRole("link").click();
  await status(page, "Succeeded").waitFor();
  expect(page.url()).toBe(`${app.url}/runs/${(await ticks()).at(-1).run_id}`);

  await page.goto("/automations/job/metrics");
  await page.getByText("By when they ended: 1 succeeded.").waitFor();
  await page.getByRole("region", { name: "Waiting at each step" }).getByText("pause").waitFor();
  await page.getByRole("application", { name: "Start lateness" }).waitFor();
  await inspect(page, "metrics");
  await page.getByText("30 days", { exact: true }).click();
  await page.getByRole("heading", { name: "The last 30 days" }).waitFor();
  expect(page.url()).toMatch(/\?period=30d$/);

  await app.publish(manual([NOTE]));
  await page.goto("/automations/job/runs");
  await log.getByRole("listitem").filter({ hasText: "12:00 CEST" }).getByText("Skipped", { exact: true }).waitFor();
});

test("runs are filtered by the address, paged, updated live and fit a phone", async () => {
  const app = await startApp();
  await app.publish(manual([pause("{{ trigger.data.wait }}")]));
  const start = (wait, key) => app.api.startRun("job", { data: { wait }, key });
  await Promise.all(Array.from({ length: 50 }, () => start("0s")));
  await start("2h", "0017");
  await start("soon", "17");
  const page = await app.signIn("viewer", "/runs");
  await button(page, "Older runs").click();
  await expect.poll(() => rows(page).count()).toBe(2);
  await button(page, "Newer runs").click();
  await expect.poll(() => rows(page).count()).toBe(50);

  await page.getByRole("searchbox", { name: "Search runs" }).fill("0017");
  await page.waitForURL("/runs?search=0017");
  await page.getByRole("combobox", { name: "Status" }).click();
  await page.getByRole("option", { name: "Waiting" }).click();
  await page.waitForURL(/status=waiting/);
  await page.reload();
  await expect.poll(() => rows(page).allTextContents()).toEqual([expect.stringContaining("Waiting until")]);
  await start("40d", "0017");
  await page.getByText("That time is its deadline, when it expires").waitFor();

  await button(page, "Clear filters").click();
  await expect.poll(() => rows(page).count()).toBe(50);
  expect(await page.getByRole("searchbox", { name: "Search runs" }).inputValue()).toBe("");
  await inspect(page, "runs");
  await page.setViewportSize(PHONE);
  const overflow = () =>
    page
      .locator("main, header nav, header nav a")
      .evaluateAll((parts) => Math.max(...parts.map((part) => part.scrollWidth - part.clientWidth)));
  expect(await overflow()).toBe(0);
  await inspect(page, "runs-phone");
  await rows(page).first().getByRole("link").click();
  await status(page, "Waiting").waitFor();
  expect(await overflow()).toBe(0);
  await inspect(page, "run-phone");
});

test("markup in titles, keys, data and errors shows as text", async () => {
  const markup = '<img src=x onerror="console.error(1)">';
  const app = await startApp();
  const message = "{{ trigger.data.text }}";
  // The server refuses to call itself, so the attempt fails without leaving the machine.
  const call = { ...CALL, url: `${app.nodeUrl}/healthz`, on_error: "stop" };
  await app.publish(manual([{ ...NOTE, message }, call, { id: "stop", type: "fail", message }], { title: markup }));
  await app.api.startRun("job", { data: { text: markup }, key: markup });
  const page = await app.signIn("viewer", "/automations");
  await page.getByRole("link", { name: markup }).waitFor();
  await page.getByRole("link", { name: "1 failed" }).click();
  await page.getByRole("heading", { name: markup }).waitFor();
  await rows(page).getByText(markup, { exact: true }).waitFor();
  await rows(page).getByRole("link").click();
  await page.getByRole("alert").getByText(markup).waitFor();
  await page.getByRole("list", { name: "Attempts of call" }).getByText("Attempt 1").waitFor();
  expect(JSON.parse(await page.getByRole("figure", { name: "Trigger data" }).textContent())).toEqual({ text: markup });
  expect(await page.locator("main img").count()).toBe(0);
  await inspect(page, "run-failed");
});

test("a viewer sees an attempt's redirects and unknown outcome, and no token", async () => {
  const { host, url, token, steps } = await startTokenExchange();
  const app = await startApp({ allowHosts: [host] });
  await app.publish(manual(steps));
  const page = await app.signIn("viewer", `/runs/${(await app.api.startRun("job")).id}`);
  await status(page, "Failed").waitFor();
  const step = page.getByRole("button", { name: /^order/ });
  if ((await step.getAttribute("aria-expanded")) !== "true") await step.click();
  const attempts = page.getByRole("list", { name: "Attempts of order" });
  await attempts.scrollIntoViewIfNeeded();
  expect(await attempts.textContent()).toContain(`Redirected (301) to POST ${url}/orders/?t=***`);
  expect(await attempts.getByText("May have taken effect.").count()).toBe(1);
  expect(await page.content()).not.toContain(token);
  await inspect(page, "run-redirected");
});

test("a failed step says why it is not tried again", async () => {
  const { host, url } = await startEndpoint(() => []);
  const app = await startApp({ allowHosts: [host] });
  await app.publish(manual([{ ...CALL, url, retry: { backoff: "1ms" } }]));
  const { id } = await app.api.startRun("job");
  await expect.poll(async () => (await app.api.getRun(id)).status, { timeout: 20_000 }).toBe("failed");
  const page = await app.signIn("viewer", `/runs/${id}`);
  await page.getByText("No more attempts are made, since 5 may have taken effect already.").waitFor();
  await inspect(page, "run-given-up");
});

test("a 19-digit id is started and shown with all its digits", async () => {
  const app = await startApp();
  await app.publish(manual([{ id: "order", type: "set", values: { next: "{{ trigger.data.id + 1 }}" } }]));
  const page = await app.signIn("operator", "/automations/job/runs");
  await button(page, "Start a run").click();
  await page.getByLabel("Data").fill('{"id": 9123456789012345678}');
  await button(page, "Start the run").click();
  await page.getByRole("button", { name: /^order/ }).click();
  expect(await page.getByRole("figure", { name: "Output of order" }).textContent()).toContain(
    '"next": 9123456789012345679',
  );
  await inspect(page, "run-long-numbers");
});

test("a very large run shows its last steps, and the others on request", async () => {
  const app = await startApp();
  await app.publish(LARGE);
  const { id } = await app.api.startRun("large", LARGE_START);
  await expect.poll(async () => (await app.api.getRun(id)).status).toBe("succeeded");
  const { steps_omitted } = await app.api.getRun(id);
  const page = await app.signIn("viewer", `/runs/${id}`);
  const steps = page.getByRole("button", { name: /^part\d/ });
  await page.getByText(`${steps_omitted} steps left out`).waitFor();
  expect(await steps.count()).toBe(LARGE.steps.length - steps_omitted);
  await inspect(page, "run-large");
  await page.getByRole("button", { name: /^Show more steps/ }).click();
  await expect.poll(() => steps.locator("b").allTextContents()).toEqual(LARGE.steps.map((step) => step.id));
  expect(await page.getByText("left out").count()).toBe(0);
});
