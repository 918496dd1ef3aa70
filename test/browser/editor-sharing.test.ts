// Several people, or several tabs, at one draft.
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { button, card, field, log, manual, openEditor, PATH, save, showView, yaml } from "./editor-support.ts";
import { inspect } from "./support/app.ts";

const saying = (message) => manual(log("hello", { message }));
const changed = async (page: Page) => (await page.locator("del, ins").allInnerTexts()).map((line) => line.trim());
const row = (page: Page, name: RegExp) => page.getByRole("row", { name });

async function say(page: Page, message: string) {
  await card(page, "hello").click();
  await field(page, "Message").fill(message);
}

test("whoever's save is replaced is told and gets it back, and publishes only what they reviewed", async () => {
  const { app, page: ada, saved } = await openEditor(saying("first"));
  const bo = await app.signIn("admin", PATH, { expectedFailures: [412] });
  await say(bo, "Bo's");
  await say(ada, "Ada's");
  await save(ada);
  await button(bo, "Save").click();
  await bo.getByRole("dialog").getByText("saved by editor@example.com").waitFor();
  await button(bo, "Replace theirs with mine").click();
  await bo.getByText("Draft saved").waitFor();

  await ada.clock.fastForward(10_000);
  await ada.getByText("was replaced by admin@example.com. It is kept as revision 2.").waitFor();
  expect(await button(ada, "Undo").isDisabled()).toBe(true);
  await inspect(ada, "editor-replaced");
  await button(ada, "Compare or bring back").click();
  expect(await changed(ada)).toEqual(["message: Bo's", "message: Ada's"]);
  await button(ada, "Bring back").click();
  await save(ada);
  expect(await saved()).toEqual(saying("Ada's"));

  await button(ada, "Publish").click();
  await app.api.saveDraft("demo", saying("unreviewed"));
  await ada.clock.fastForward(10_000);
  await ada.getByRole("dialog").getByText("Revision 5 has been saved").waitFor();
  expect(await changed(ada)).toContain("message: Ada's");
  expect(await button(ada, "Publish version 1").isDisabled()).toBe(true);
  await inspect(ada, "editor-publish-outdated");
  await button(ada, "Back to the editor").click();
  await card(ada, "hello").getByText("unreviewed").waitFor();

  await ada.getByRole("link", { name: "Versions" }).click();
  await row(ada, /^Revision 3 .* by admin@example.com/)
    .getByRole("button", { name: "Restore" })
    .click();
  await button(ada, "Restore as draft").click();
  await card(ada, "hello").getByText("Bo's").waitFor();
  await button(ada, "Publish").click();
  await button(ada, "Publish version 1").click();
  await ada.getByText("Version 1 is published.").waitFor();

  for (let version = 2; version <= 22; version++) await app.publish(saying(`number ${version}`));
  await ada.goto(`${PATH}/versions`);
  await row(ada, /^Version 3 /)
    .getByRole("button", { name: "Changes" })
    .click();
  await expect.poll(() => changed(ada)).toEqual(["message: number 2", "message: number 3"]);
  await button(ada, "Show older versions").click();
  await row(ada, /^Version 1 .* by editor@example.com/).waitFor();
});

test("each tab keeps its own unsaved work, which comes back only to the draft that it was made from", async () => {
  const { app, page } = await openEditor(saying("first"));
  const other = await page.context().newPage();
  for (const each of [page, other]) each.on("dialog", (dialog) => dialog.accept());
  await say(page, "one");
  await other.goto(PATH);
  await other.getByText("unsaved changes from another tab").waitFor();
  await say(other, "two");
  await page.reload();
  await card(page, "hello").getByText("one").waitFor();

  await save(other);
  await other.close();
  await page.reload();
  await card(page, "hello").getByText("two").waitFor();
  await page.getByText("unsaved changes to revision 1").waitFor();
  await button(page, "Compare or bring back").click();
  await inspect(page, "editor-kept-work");
  await button(page, "Bring back").click();
  await card(page, "hello").getByText("one").waitFor();

  await app.api.deleteAutomation("demo");
  for (const message of ["first", "two"]) await app.api.saveDraft("demo", saying(message));
  await page.reload();
  await card(page, "hello").getByText("two").waitFor();
  expect(await page.getByText(/unsaved changes/i).count()).toBe(0);

  // As the release before this one kept it.
  const { person, workspace } = await (await page.request.get("/v1/session")).json();
  const slot = [`belfry-draft ${person.id} ${workspace.id} demo`, { etag: '"a"', definition: saying("older") }];
  await page.evaluate(([key, kept]) => localStorage.setItem(key, JSON.stringify(kept)), slot);
  await page.reload();
  await button(page, "Compare or bring back").click();
  await button(page, "Bring back").click();
  await card(page, "hello").getByText("older").waitFor();
});

test("comments outlast forms, saving and publishing, and a lost answer is not taken for a failure", async () => {
  const { app, page } = await openEditor(saying("first"), { expectedFailures: ["ERR_CONNECTION_RESET"] });
  await showView(page, "YAML");
  await yaml(page).press("Control+End");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.insertText(" # agreed with sales");
  await page.getByText("Unsaved changes").waitFor();
  await showView(page, "Canvas");
  await say(page, "");
  await say(page, "second");

  await page.route("**/v1/automations/demo{,/publish}", async (route) => {
    if (route.request().method() === "GET") return route.continue();
    await route.fetch();
    await route.abort("connectionreset");
  });
  await save(page);
  await button(page, "Publish").click();
  await button(page, "Publish version 1").click();
  await page.getByText("Version 1 is published.").waitFor();
  expect(await page.getByText(/not saved|Nothing was published|not known|was replaced/).count()).toBe(0);
  expect((await app.api.getVersion("demo", 1)).yaml).toContain("message: second # agreed with sales");
});
