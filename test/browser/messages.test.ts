import { expect, test } from "vitest";
import { invitationOf, parseMail } from "../support/mail.ts";
import { startEndpoint, startMailServer } from "../support/sending.ts";
import { addStep, button, canvas, choose, field, manual, openEditor } from "./editor-support.ts";
import { inspect, startApp } from "./support/app.ts";

const booking = (language, day) => ({
  email: `${language}@example.com`,
  language,
  starts_at: `2027-03-${day}T10:00Z`,
  ends_at: `2027-03-${day}T11:00Z`,
  bring: [{ thing: "ID" }, { thing: "<card>" }],
});

test("a reminder in two languages, with an invitation that moves, is built in the editor", async () => {
  const server = await startMailServer();
  const app = await startApp({ now: "2027-03-01T10:00:00Z", allowHosts: [server.host] });
  await app.api.setConnection("mail", { type: "smtp", url: server.url, from: "desk@example.com" });
  const page = await app.signIn("editor", "/automations", { viewport: { width: 1360, height: 1500 } });
  const form = page.locator("[data-part=fields]");
  const pick = async (label, name) => {
    await button(page, `Pick a field for “${label}”`).click();
    await page.getByLabel("Search fields").fill(name);
    await page.getByRole("option", { name }).first().click();
  };
  const addMail = async (after, subject, dutchSubject) => {
    await addStep(page, after, "Email");
    await choose(page, "Connection", "mail");
    await pick("To, address 1", "email");
    await field(page, "Subject").fill(subject);
    await field(page, "Text").fill(`${subject}.`);
    await form.getByText("Languages", { exact: true }).click();
    await pick("Language", "language");
    await field(page, "Language to add").fill("nl");
    await button(page, "Add translation").click();
    await field(page, "Subject in Dutch").fill(dutchSubject);
  };

  await button(page, "New automation").first().click();
  await page.getByText("Appointment invitation").waitFor();
  await field(page, "Title").fill("Invitation");
  await button(page, "Create").click();
  await canvas(page).waitFor();
  await form.getByText("On an event").click();
  await field(page, "Event types").fill("appointment.booked");
  await button(page, "Edit as JSON").click();
  await form.getByLabel(/as JSON$/).fill(JSON.stringify(booking("nl-BE", 29)));

  await addMail("the trigger", "Your appointment", "Uw afspraak");
  await field(page, "Text in Dutch").fill("Zie de bijlage.");
  await form.getByText("Attachments", { exact: true }).click();
  await button(page, "Add attachment").click();
  await form.getByText("Invitation", { exact: true }).click();
  await field(page, "File name").fill("invite.ics");
  await pick("Id of the event", "Run key");
  await field(page, "Title of the event").fill("Check-up");
  await pick("Starts at", "starts_at");
  await pick("Ends at", "ends_at");
  await inspect(page, "invitation-form");

  await addStep(page, "email", "Delay");
  await form.getByText("Until a field's time").click();
  await pick("Time", "starts_at");
  await field(page, "Offset").fill("24");

  await addMail("delay", "See you tomorrow", "Tot morgen");
  await field(page, "HTML in Dutch").fill("<p>Neem mee:</p>\n");
  await pick("HTML in Dutch", "Repeat for each of bring");
  await page.keyboard.type("<li>");
  await pick("HTML in Dutch", "row › thing");
  await button(page, "Settings").click();
  await form.getByText("Two runs about one thing").click();
  await form.getByRole("radio", { name: "Replace the old one" }).check();
  await button(page, "Publish").click();
  await button(page, "Publish version 1").click();
  await page.getByText("Version 1 is published.").waitFor();

  for (const [index, [language, day]] of [
    ["nl", "05"],
    ["nl", 10],
    ["en", 10],
  ].entries()) {
    await app.api.sendEvents({ type: "appointment.booked", key: language, data: booking(language, day) });
    await expect.poll(async () => (await app.api.listRuns({ key: language })).data[0].status).toBe("waiting");
    expect(server.messages.length).toBe(index + 1);
  }
  await app.skip("8d");
  await expect.poll(() => server.messages.length).toBe(5);
  const [booked, moved, english, ...reminders] = await Promise.all(server.messages.map(parseMail));
  expect([booked, moved, english].map(({ subject }) => subject)).toEqual([
    "Uw afspraak",
    "Uw afspraak",
    "Your appointment",
  ]);
  expect(invitationOf(moved)).toMatchObject({ UID: invitationOf(booked).UID, DTSTART: "20270310T100000Z" });
  expect(invitationOf(moved).SEQUENCE - invitationOf(booked).SEQUENCE).toBeGreaterThan(0);
  expect(reminders.map(({ text }) => text.trim()).sort()).toEqual(["Neem mee:\n\n- ID\n- <card>", "See you tomorrow."]);

  await page.goto(`/runs/${(await app.api.listRuns({ key: "nl" })).data[0].id}`);
  await page.getByText("Sent “Uw afspraak”").click();
  await page.getByText("invites to “Check-up”").waitFor();
  await page.getByText("Sent “Tot morgen”").click();
  await page.frameLocator("iframe").getByText("<card>").waitFor();
  await inspect(page, "invitation-run");
});

test("the preview shows a mail in a frame that runs and loads nothing, and an SMS's segments", async () => {
  const site = await startEndpoint();
  const html = `<link rel="stylesheet" href="${site.url}/a.css"><meta http-equiv="refresh" content="0;url=${site.url}">
    <h1 style="color: rgb(0, 0, 200)">Total: {{ 1 + 1 }}</h1><img src="${site.url}/a.png" alt="Logo"><a href="${site.url}/pay">Pay</a>
    <script>document.body.remove()</script><div style="background: url(${site.url}/b.png)">Thanks</div>`;
  const attachments = [{ name: "a.csv", text: "name,total\n{{ '=A1' }},2" }];
  const { page } = await openEditor(
    manual(
      { id: "mail", type: "email", connection: "mail", to: "ada@example.com", subject: "Hello", html, attachments },
      { id: "sms", type: "sms", connection: "texts", to: "+14155550123", text: "It’s long. ".repeat(7) },
    ),
    {
      viewport: { width: 1360, height: 1200 },
      otherOrigins: [site.url],
      expectedError: /b\.png.*Content Security Policy/,
    },
  );
  await button(page, "Preview").click();
  const frame = page.frameLocator("iframe[sandbox='']");
  expect(await frame.getByText("Total: 2").evaluate((heading) => getComputedStyle(heading).color)).toBe(
    "rgb(0, 0, 200)",
  );
  expect(await frame.getByText("Pay").getAttribute("title")).toBe(`${site.url}/pay`);
  await page.getByText("77 characters in 2 segments").waitFor();
  await page.getByText("'=A1,2").waitFor();
  await inspect(page, "mail-preview");
  await page.getByText("Plain text", { exact: true }).click();
  await page.getByText(`Pay <${site.url}/pay>`).waitFor();
  expect(site.requests).toEqual([]);
});
