// Calls, results and paged requests on the pages of runs.
import { expect, test } from "vitest";
import { at, manual, pause } from "../support/rig.ts";
import { startEndpoint } from "../support/sending.ts";
import { button } from "./editor-support.ts";
import { inspect, PHONE, startApp } from "./support/app.ts";

const link = (page, name) => page.getByRole("link", { name, exact: true });
const rows = (page) => page.getByRole("table", { name: "Runs" }).locator("tbody tr");
const CHILD = manual([pause("{{ trigger.data.takes }}")], {
  name: "child",
  result: { took: "{{ trigger.data.takes }}" },
});
const FAN = { id: "fan", type: "call", automation: "child" };

test("a call's children are followed from their parent, and lead back to it", async () => {
  const app = await startApp({ now: at("08:00") });
  await app.api.publishAll({ automations: [CHILD, manual([{ ...FAN, each: "{{ trigger.data }}", concurrency: 1 }])] });
  const data = [{ takes: "0s" }, {}, { takes: "1h" }, { takes: "5h" }];
  const { id } = await app.api.startRun("job", { data });
  const page = await app.signIn("editor", `/runs/${id}`, { expectedFailures: [409] });
  await link(page, "1 failed").waitFor();
  await page.getByText("1 yet to start").waitFor();
  expect(await page.getByRole("progressbar").getAttribute("aria-valuetext")).toBe("2 of 4 ended");
  expect(await page.getByRole("note").textContent()).toBe(
    "Waiting for the runs that it has calledStep fan goes on when they have ended.",
  );
  expect(await button(page, "Wake now").or(button(page, "Move")).count()).toBe(0);
  await inspect(page, "run-children");
  await page.setViewportSize(PHONE);
  await inspect(page, "run-children-phone");

  await app.skip("1h");
  await link(page, "2 succeeded").click();
  await expect.poll(() => rows(page).count()).toBe(2);
  await page.getByText(`Started by run ${id.slice(-6)}`).waitFor();
  await inspect(page, "runs-of-parent-phone");
  await rows(page).first().getByRole("link").click();
  expect(await page.getByRole("figure", { name: "Result" }).textContent()).toContain('"took": "1h"');
  await link(page, `run ${id.slice(-6)}`).click();

  await link(page, "1 active").click();
  await rows(page).getByText("Delayed at step").waitFor();
  await rows(page).getByRole("link").click();
  await app.api.cancelRun(id);
  await page.getByText(`Cancelled, as run ${id.slice(-6)} stopped waiting for it`).waitFor();

  await page.goto("/automations/child/runs");
  await button(page, "Delete automation").click();
  await button(page, "Delete").click();
  expect(await page.getByRole("dialog").getByRole("alert").textContent()).toMatch(/"child".*"job"/);
});

test("a paged step shows its pages, and a single child is a link while it runs", async () => {
  const items = Array(700).fill("x".repeat(1000));
  const { host, url } = await startEndpoint((_request, number) =>
    number === 2 ? [503] : [200, { items }, number < 4 ? { link: `</?after=${number}>; rel="next"` } : {}],
  );
  const app = await startApp({ now: at("08:00"), allowHosts: [host] });
  const fetch = { id: "fetch", type: "http", url, pages: { items: "response.body.items" }, retry: { backoff: "10m" } };
  const fan = { ...FAN, data: { takes: "2h" }, timeout: "1h", on_timeout: "end" };
  await app.api.publishAll({ automations: [CHILD, manual([fetch, fan])] });
  const { id } = await app.api.startRun("job");
  const page = await app.signIn("viewer", `/runs/${id}`);
  await page.getByRole("button", { name: /700 items in 1 page so far/ }).waitFor();
  const requests = page.getByRole("list", { name: "Requests of fetch" });
  await requests.getByText("Failed", { exact: true }).waitFor();
  await inspect(page, "run-pages");

  await app.skip("20m");
  await page.getByText(/^Waiting for the runs that it has called, at most until/).waitFor();
  const [child] = (await app.api.listRuns({ parent: id })).data;
  await page.getByText(`Its run ${child.id.slice(-6)} is active.`).waitFor();
  await inspect(page, "run-only-child");
  await app.skip("1h");
  await page.getByRole("button", { name: /Called child, and timed out after 1 hour/ }).waitFor();
  expect(await link(page, `run ${child.id.slice(-6)}`).getAttribute("href")).toBe(`/runs/${child.id}`);

  await page.getByRole("button", { name: /answered 2,?100 items in 3 pages/ }).click();
  expect(await requests.locator("b").allTextContents()).toEqual(["Page 1", "Page 2", "Page 2", "Page 3"]);
  await page.getByText(/leaves out its last \d+ items/).waitFor();
  await page.setViewportSize(PHONE);
  await inspect(page, "run-pages-phone");
});
