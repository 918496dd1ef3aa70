import { expect, test } from "vitest";
import { button, log, PATH } from "./editor-support.ts";
import { inspect, PHONE, startApp } from "./support/app.ts";

const named = (name) => ({
  name,
  trigger: { type: "schedule", repeat: "day", at: "09:00", timezone: "UTC" },
  steps: [log("note")],
});

test("the editor says that an automation comes from git, and brings back a retired one", async () => {
  const app = await startApp();
  const deploy = (...names) => app.api.publishAll({ automations: names.map(named), owner: "acme/shop", prune: true });
  await deploy("demo", "kept");
  const page = await app.signIn("editor", PATH);
  await page.getByText("This comes from git, deployed by “acme/shop”.").waitFor();
  await inspect(page, "deployed-editor");

  await deploy("kept");
  await page.goto(`${app.url}/automations`);
  await page.getByText("Retired 1").waitFor();
  await inspect(page, "deployed-list");
  const size = page.viewportSize();
  await page.setViewportSize(PHONE);
  await inspect(page, "deployed-list-phone");
  await page.setViewportSize(size);
  await page.getByRole("link", { name: "demo", exact: true }).click();
  await page.getByText("was retired when its file left").waitFor();
  expect(await button(page, "Start a run").getAttribute("aria-description")).toContain("retired");
  await button(page, "Publish").click();
  await button(page, "Bring back version 1").waitFor();
  await inspect(page, "deployed-retired");
  await button(page, "Bring back version 1").click();
  await page.getByText("was retired when its file left").waitFor({ state: "detached" });
  expect(await app.api.getAutomation("demo")).toMatchObject({ state: "active", owner: null, version: 1 });
});
