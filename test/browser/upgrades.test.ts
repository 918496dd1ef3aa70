// Upgrading runs from the Publish dialog, a run's page and the list of runs.
import { expect, test } from "vitest";
import { button, card, field, log, manual, NOW, PATH } from "./editor-support.ts";
import { inspect, startApp } from "./support/app.ts";

const PAUSE = { id: "pause", type: "delay", for: "20d" };

test("waiting runs are upgraded at publishing, one by one and in bulk", async () => {
  const app = await startApp({ now: NOW });
  await app.publish(manual(PAUSE, log("greet", { message: "Helo" })));
  const first = await app.api.startRun("demo", { key: "ada" });
  await app.api.startRun("demo", { key: "bob" });
  const versions = async () => (await app.api.listRuns({})).data.map(({ version }) => version);
  const page = await app.signIn("editor", PATH);

  await card(page, "greet").click();
  await field(page, "Message").fill("Hello");
  await button(page, "Publish").click();
  await page.getByLabel("Upgrade the 2 runs that wait on older versions").check();
  await inspect(page, "publish-upgrade");
  await button(page, "Publish version 2").click();
  await expect.poll(versions).toEqual([2, 2]);

  await app.publish(manual(PAUSE, log("greet", { message: "Hello!" })));
  await page.goto(`/runs/${first.id}`);
  await page.getByText("Upgraded from version 1 to 2").waitFor();
  await button(page, "Upgrade to version 3").click();
  await button(page, "Upgrade the run").click();
  await page.getByText("Upgraded from version 2 to 3").waitFor();
  await page.getByRole("dialog").waitFor({ state: "hidden" });
  await inspect(page, "run-upgraded");
  expect(await versions()).toEqual([2, 3]);

  await app.publish(manual({ ...PAUSE, id: "renamed" }));
  await page.goto("/runs");
  await button(page, "Act on all").click();
  await page.getByRole("menuitem", { name: "Upgrade outdated runs" }).click();
  await page.getByText("2 runs would be left alone: the live version lacks the present step.").waitFor();
  await inspect(page, "bulk-upgrade");
});
