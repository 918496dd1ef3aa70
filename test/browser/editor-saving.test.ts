import { expect, test } from "vitest";
import { button, card, choose, field, log, manual, openEditor, PATH, save, showView, yaml } from "./editor-support.ts";
import { inspect, PASSWORD } from "./support/app.ts";

const saying = (message) => manual(log("hello", { message }));

async function openEdited(options = {}) {
  const opened = await openEditor(saying("first"), options);
  await card(opened.page, "hello").click();
  await field(opened.page, "Message").fill("mine");
  return opened;
}

test("a conflicting save shows the difference, and overwrites only when told to", async () => {
  const { app, page, saved } = await openEdited({ expectedFailures: [412, 404] });
  await app.api.saveDraft("demo", saying("theirs"));
  await button(page, "Save").click();
  const dialog = page.getByRole("dialog", { name: "Someone else saved this draft" });
  await dialog.getByText("Revision 2 has been saved by the key “Server key”").waitFor();
  expect(await dialog.locator("del").innerText()).toContain("message: theirs");
  expect(await dialog.locator("ins").innerText()).toContain("message: mine");
  expect(await saved()).toEqual(saying("theirs"));
  await inspect(page, "editor-conflict");
  await button(page, "Replace theirs with mine").click();
  await page.getByText("Draft saved").waitFor();
  expect(await saved()).toEqual(saying("mine"));

  await field(page, "Message").fill("mine again");
  await app.api.saveDraft("demo", saying("theirs again"));
  await button(page, "Publish").click();
  await button(page, "Publish version 1").click();
  await button(page, "Use theirs").click();
  await page.getByText("Your changes are kept as revision 5.").waitFor();
  expect((await app.api.getRevision("demo", 5)).definition).toEqual(saying("mine again"));
  expect(await field(page, "Message").inputValue()).toBe("theirs again");
  expect((await app.api.getAutomation("demo")).version).toBeNull();
  expect(await button(page, "Undo").isDisabled()).toBe(true);
  await button(page, "Compare or bring back").click();
  await button(page, "Bring back").click();
  expect(await field(page, "Message").inputValue()).toBe("mine again");

  await app.api.deleteAutomation("demo");
  await button(page, "Save").click();
  await button(page, "Save as new").click();
  await page.getByText("Draft saved").waitFor();
  expect(await saved()).toEqual(saying("mine again"));

  await app.api.saveDraft("demo", saying("while nothing was unsaved"));
  await page.clock.fastForward(10_000);
  await card(page, "hello").getByText("while nothing was unsaved").waitFor();
});

test("leaving with unsaved work asks first", async () => {
  const { page, saved } = await openEdited();
  const tab = (name) => page.getByRole("navigation", { name: "Automation", exact: true }).getByRole("link", { name });
  await tab("Versions").click();
  await inspect(page, "editor-leaving");
  await button(page, "Keep editing").click();
  expect(new URL(page.url()).pathname).toBe(PATH);
  await tab("Versions").click();
  await button(page, "Discard and leave").click();
  await page.getByText("Nothing is published yet").waitFor();
  await inspect(page, "versions-empty");

  await tab("Editor").click();
  await card(page, "hello").click();
  expect(await field(page, "Message").inputValue()).toBe("first");
  await field(page, "Message").fill("kept");
  await tab("Versions").click();
  await button(page, "Save and leave").click();
  await page.getByText("Nothing is published yet").waitFor();
  expect(await saved()).toEqual(saying("kept"));
});

test("a reload asks first and keeps the draft, with its broken YAML", async () => {
  const { page } = await openEdited();
  await showView(page, "YAML");
  await yaml(page).press("Control+End");
  await page.keyboard.insertText("title: [unfinished");
  const asked = [];
  page.on("dialog", (dialog) => asked.push(dialog.type()) && dialog.accept());
  await page.reload();
  await page.getByText("These are your unsaved changes from last time.").waitFor();
  expect(asked).toEqual(["beforeunload"]);
  await button(page, "Fix the YAML").click();
  expect(await yaml(page).innerText()).toMatch(/message: mine\s+title: \[unfinished/);
  await button(page, "Discard them").click();
  await page.getByText("Draft saved").waitFor();
  expect(await yaml(page).innerText()).toContain("message: first");
});

test("signing out asks first, and takes one's own unsaved drafts out of the browser", async () => {
  const { app, page } = await openEdited({ expectedFailures: [401] });
  // Without an admin, the sign-in page asks for one.
  await app.signIn("admin", "about:blank");
  await page.evaluate(() => localStorage.setItem("belfry-draft someone-else 1 demo", "{}"));
  page.on("dialog", (dialog) => dialog.accept());
  await button(page, "Account").click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await page.getByText("Your changes to demo are not saved.").waitFor();
  await inspect(page, "sign-out-unsaved");
  await button(page, "Discard and sign out").click();
  await page.waitForURL("/sign-in");
  await button(page, "Sign in").waitFor();
  const stored = await page.evaluate(() => Object.keys(localStorage));
  expect(stored.filter((key) => key.startsWith("belfry-draft"))).toEqual(["belfry-draft someone-else 1 demo"]);
});

test("a lost connection and an expired sign-in keep the draft", async () => {
  const { app, page, saved } = await openEdited({
    expectedFailures: ["ERR_CONNECTION_REFUSED", "ERR_CONNECTION_RESET", "ERR_EMPTY_RESPONSE", 401],
  });
  await app.stop();
  await button(page, "Save").click();
  await page.getByText("The outcome is not known").waitFor();
  await inspect(page, "editor-offline");
  await page.context().clearCookies();
  await app.start();
  const dialog = page.getByRole("dialog", { name: "Sign in again" });
  await dialog.getByLabel("Password", { exact: true }).fill(PASSWORD);
  await button(page, "Sign in").click();
  await dialog.waitFor({ state: "hidden" });
  await save(page);
  expect(await saved()).toEqual(saying("mine"));
});

test("publishing shows the difference, and versions are compared and restored", async () => {
  const { app, page, saved } = await openEditor(saying("first"));
  for (const message of ["first", "second"]) await app.publish(saying(message));
  await page.reload();
  await card(page, "hello").click();
  await field(page, "Message").fill("third");
  const changed = async (within) => (await within.locator("del, ins").allInnerTexts()).map((line) => line.trim());
  await button(page, "Publish").click();
  await expect.poll(() => changed(page.getByRole("dialog"))).toEqual(["message: second", "message: third"]);
  await page.getByText("Step hello changes from “second” to “third”.").waitFor();
  await button(page, "Publish version 3").click();
  await page.getByText("Version 3 is published.").waitFor();

  await page.getByRole("link", { name: "Versions" }).click();
  await choose(page, "From", "Version 1");
  await expect.poll(() => changed(page)).toEqual(["message: first", "message: third"]);
  await inspect(page, "versions");
  await page
    .getByRole("row", { name: /^Version 1/ })
    .getByRole("button", { name: "Restore" })
    .click();
  await inspect(page, "versions-restore");
  await button(page, "Restore as draft").click();
  await card(page, "hello").getByText("first").waitFor();
  expect(await saved()).toEqual(saying("first"));
  expect((await app.api.getAutomation("demo")).version).toBe(3);
});

test("a saved draft outlasts a published file, and the editor says that the live version has moved on", async () => {
  const { app, page, saved } = await openEditor(saying("first"));
  await app.api.publishDraft("demo");
  await card(page, "hello").click();
  await field(page, "Message").fill("mine");
  await save(page);
  const notice = page.getByRole("status").filter({ hasText: "moved on" });
  expect(await notice.count()).toBe(0);

  const deployed = manual(log("hello", { message: "first" }), log("deployed"));
  await app.api.publishAll({ automations: [deployed] });
  await page.reload();
  expect(await notice.innerText()).toBe("The live version has moved on to version 2. This draft began from version 1.");
  expect(await saved()).toEqual(saying("mine"));
  await inspect(page, "editor-moved-on");

  await button(page, "Publish").click();
  await page.getByText("Check below that it undoes nothing").waitFor();
  await page.getByRole("figure", { name: "Changes from version 2" }).waitFor();
  await inspect(page, "editor-moved-on-publish");
  await button(page, "Cancel").click();

  await button(page, "See what changed").click();
  const added = (name) => page.getByRole("figure", { name }).locator("ins").first().innerText();
  expect(await added("Published since")).toContain("id: deployed");
  expect(await added("Edited here")).toContain("message: mine");
  await inspect(page, "editor-moved-on-changes");
  await button(page, "Discard the draft").click();
  await notice.waitFor({ state: "detached" });
  await card(page, "deployed").waitFor();
  expect(await saved()).toEqual(deployed);
  await button(page, "Undo").click();
  await save(page);
  expect(await saved()).toEqual(saying("mine"));
});

test("a draft is not published over a version that went live after its difference was shown", async () => {
  const { app, page } = await openEditor(saying("mine"), { expectedFailures: [412] });
  await button(page, "Publish").click();
  await app.api.publishAll({ automations: [saying("deployed")] });
  await button(page, "Publish version 1").click();
  await page.getByText("Version 1 has just gone live").waitFor();
  await page.getByText("This draft began before anything was published").waitFor();
  expect((await app.api.getAutomation("demo")).version).toBe(1);

  await button(page, "Publish").click();
  await button(page, "Publish version 2").click();
  await page.getByText("Version 2 is published").waitFor();
  expect(await page.getByText("moved on").count()).toBe(0);
});
