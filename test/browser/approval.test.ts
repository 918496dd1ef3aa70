import { simpleParser } from "mailparser";
import { expect, test } from "vitest";
import { startMailServer } from "../support/sending.ts";
import { addStep, button, canvas, choose, field } from "./editor-support.ts";
import { PHONE, startApp } from "./support/app.ts";
import { inspect } from "./support/inspect.ts";

async function startWithMail() {
  const mail = await startMailServer();
  const app = await startApp({ now: "2027-03-01T10:00:00Z", allowHosts: [mail.host] });
  // Its address is known only once it has a port.
  await app.stop();
  app.settings = { publicUrl: app.url };
  await app.start();
  await app.api.setConnection("mail", { type: "smtp", url: mail.url, from: "shop@example.com" });
  /** The addresses in the mail with this number, once it has come. */
  const linksOf = async (number) => {
    await expect.poll(() => mail.messages.length).toBe(number);
    return (await simpleParser(mail.messages[number - 1].raw)).text.match(/https?:\S+/g);
  };
  return { app, mail, linksOf };
}

async function pick(page, label, name) {
  await button(page, `Pick a field for “${label}”`).click();
  await page.getByLabel("Search fields").fill(name);
  await page.getByRole("option", { name }).first().click();
}

async function publish(page) {
  await button(page, "Publish").click();
  await button(page, "Publish version 1").click();
  await page.getByText("Version 1 is published.").waitFor();
}

test("a refund approval that escalates is built in the editor, and answered from its mail", async () => {
  const { app, linksOf } = await startWithMail();
  const page = await app.signIn("editor", "/automations", { viewport: { width: 1360, height: 1100 } });
  const form = page.locator("[data-part=fields]");
  const eventType = async (type) => {
    await field(page, "Event types").fill(type);
    await page.keyboard.press("Enter");
    await page.keyboard.press("Tab");
  };
  const ask = async (to) => {
    await choose(page, "Connection", "mail");
    await field(page, "To, address 1").fill(to);
    await field(page, "Subject").fill("A refund waits for you");
    for (const [label, ok] of [
      ["Approve the refund", true],
      ["Decline the refund", false],
    ]) {
      await field(page, "Text").press("Control+End");
      await page.keyboard.insertText(`\n${label}: `);
      await pick(page, "Text", "Link that sends an event");
      await field(page, "Label").fill(label);
      await field(page, "Event type").fill("refund.decided");
      await field(page, "Event data").fill(`ok: ${ok}`);
      if (ok && to.startsWith("manager")) await inspect(page, "link-dialog");
      await button(page, "Add the link").click();
      await page.getByRole("dialog").waitFor({ state: "detached" });
    }
  };

  await button(page, "New automation").first().click();
  await page.getByText("Refund approval").waitFor();
  await field(page, "Title").fill("Refund");
  await button(page, "Create").click();
  await canvas(page).waitFor();
  await form.getByText("On an event").click();
  await eventType("refund.requested");
  await addStep(page, "the trigger", "Email");
  await ask("manager@example.com");
  await addStep(page, "email", "Wait for event");
  await eventType("refund.decided");
  await button(page, "Add a step on the path “If no event comes”").click();
  await page.getByRole("option", { name: /^Email/ }).click();
  await ask("finance@example.com");
  await addStep(page, "email_2", "Wait for event");
  await eventType("refund.decided");

  await button(page, "Preview").click();
  await button(page, "Sample data, results and events").click();
  await choose(page, "Suppose that a link is used", "email_2: Decline the refund");
  await page.getByText("Continues on the event refund.decided").waitFor();
  await inspect(page, "approval-preview");
  await publish(page);

  await app.api.sendEvents({ type: "refund.requested" });
  const [, decline] = await linksOf(1);
  await expect.poll(async () => (await app.api.listRuns({})).data[0].waiting?.reason).toBe("event");
  await app.skip("1d");
  const [approve] = await linksOf(2);
  const { id } = (await app.api.listRuns({})).data[0];

  const visitor = await app.visitor({ viewport: PHONE });
  await visitor.goto(approve);
  await visitor.getByRole("heading", { name: "Approve the refund" }).waitFor();
  await inspect(visitor, "link-page");
  await button(visitor, "Confirm").click();
  await visitor.getByText("Your answer is recorded.").waitFor();
  await inspect(visitor, "link-answered");
  await visitor.goto(decline);
  await button(visitor, "Confirm").click();
  await visitor.getByText("The answer came too late.").waitFor();

  await page.goto(`${app.url}/runs/${id}`);
  await page.getByText("Answered too late with “Decline the refund”").first().waitFor();
  await page.getByText("Answered with “Approve the refund”").first().click();
  await inspect(page, "approval-run");
  expect(await page.content()).not.toContain(approve.slice(-22));
  await page.getByRole("link", { name: "Answered with “Approve the refund”" }).click();
  await page.getByText("Made by a link from the step email_2 of").waitFor();
  expect((await app.api.getRun(id)).steps.at(-1).output.data).toEqual({ ok: true });
});

test("a topic is set up in the settings and the editor, and a recipient unsubscribes", async () => {
  const { app, linksOf } = await startWithMail();
  const step = {
    id: "news",
    type: "email",
    connection: "mail",
    to: "ada@example.com",
    subject: "News",
    text: "Leave: ",
  };
  await app.api.saveDraft("news", { name: "news", trigger: { type: "manual" }, steps: [{ ...step, language: "nl" }] });
  const page = await app.signIn("admin", "/settings/topics");
  await button(page, "New topic").click();
  await field(page, "Name").fill("marketing");
  await field(page, "Title").fill("Nieuws en aanbiedingen");
  await field(page, "Most messages to one address").fill("3");
  await inspect(page, "topic-form");
  await button(page, "Save").click();
  await page.getByText("At most 3 messages in 7 days").waitFor();
  await inspect(page, "topics");

  await page.goto(`${app.url}/automations/news`);
  await canvas(page)
    .getByRole("button", { name: /^news / })
    .click();
  expect(await field(page, "If it is skipped").count()).toBe(0);
  await page.getByText("Opt-outs and cap").click();
  await choose(page, "Topic", "marketing");
  await pick(page, "Text", "Unsubscribe link");
  await choose(page, "If it is skipped", "End the run");
  await inspect(page, "topic-step");
  await publish(page);

  await app.api.startRun("news", {});
  const visitor = await app.visitor();
  await visitor.goto((await linksOf(1))[0]);
  await button(visitor, "Afmelden").click();
  await button(visitor, "Ongedaan maken").waitFor();
  await inspect(visitor, "unsubscribed");
  await button(visitor, "Ongedaan maken").click();
  await button(visitor, "Afmelden").click();
  await visitor.getByText("U bent afgemeld.").waitFor();
  await page.goto(`${app.url}/runs/${(await app.api.startRun("news", {})).id}`);
  await page.getByText("because the recipient has opted out of the topic marketing").waitFor();

  await page.goto(`${app.url}/settings/topics`);
  await page.getByRole("link", { name: "Opt-outs of marketing" }).click();
  await button(page, "New opt-out").click();
  await field(page, "Address").fill("+1 415 555 0123");
  await button(page, "Opt out").click();
  await page.getByRole("cell", { name: "+14155550123", exact: true }).waitFor();
  await inspect(page, "opt-outs");
  await page.getByLabel("Find an address").fill("ADA@example.com");
  await page.getByRole("cell", { name: "+14155550123", exact: true }).waitFor({ state: "detached" });
  await button(page, "Remove the opt-out of ada@example.com").click();
  await button(page, "Remove").click();
  await page.getByText("This address has not opted out").waitFor();
});
