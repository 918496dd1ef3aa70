import { expect, test } from "vitest";
import { startEndpoint, startMailServer } from "../support/sending.ts";
import { addStep, button, canvas, choose, field } from "./editor-support.ts";
import { inspect, startApp } from "./support/app.ts";

const booking = (name, day) => ({
  name,
  email: `${name.toLowerCase()}@example.com`,
  starts_at: `2027-03-${day}T10:00Z`,
});

test("the appointment reminder is built in the editor, follows its events and sends real mail", async () => {
  const [mail, desk] = await Promise.all([startMailServer(), startEndpoint()]);
  const app = await startApp({ now: "2027-03-01T10:00:00Z", allowHosts: [mail.host, desk.host] });
  await app.api.setConnection("mail", { type: "smtp", url: mail.url, from: "desk@example.com" });
  const page = await app.signIn("editor", "/automations", { viewport: { width: 1360, height: 1100 } });
  const form = page.locator("[data-part=fields]");
  const types = async (label, ...words) => {
    for (const word of words) {
      await field(page, label).fill(word);
      await page.keyboard.press("Enter");
    }
    await page.keyboard.press("Tab");
  };
  const pick = async (label, name) => {
    await button(page, `Pick a field for “${label}”`).click();
    await page.getByLabel("Search fields").fill(name);
    await page.getByRole("option", { name }).first().click();
  };

  await button(page, "New automation").first().click();
  await field(page, "Title").fill("Reminder");
  await inspect(page, "new-automation");
  await button(page, "Create").click();
  await canvas(page).waitFor();
  await form.getByText("On an event").click();
  await types("Event types", "appointment.booked", "appointment.moved");
  for (const [index, [name, value]] of Object.entries(booking("Ada", 29)).entries()) {
    await button(page, "Add field").click();
    await field(page, `Name of field ${index + 1}`).fill(name);
    await field(page, `Content of field ${index + 1}`).fill(value);
  }

  await addStep(page, "the trigger", "Delay");
  await form.getByText("Until a field's time").click();
  await pick("Time", "starts_at");
  await field(page, "Offset").fill("24");
  await choose(page, "If the time has passed", "End the run");

  await addStep(page, "delay", "Email");
  await choose(page, "Connection", "mail");
  await pick("To, address 1", "email");
  await field(page, "Subject").fill("See you tomorrow");
  await field(page, "Text").fill("Please confirm, ");
  await pick("Text", "name");

  await addStep(page, "email", "Wait for event");
  await types("Event types", "appointment.confirmed");
  await field(page, "Timeout").fill("12");
  await field(page, "Unit of “Timeout”").selectOption("hours");
  await button(page, "Add a step on the path “If no event comes”").click();
  await page.getByRole("option", { name: /^HTTP request/ }).click();
  await field(page, "URL").fill(`${desk.url}/unconfirmed/`);
  await pick("URL", "Run key");

  await button(page, "Settings").click();
  await form.getByText("Two runs about one thing").click();
  await form.getByRole("radio", { name: "Replace the old one" }).check();
  await form.getByText("Cancel on an event").click();
  await types("Cancelling events", "appointment.cancelled");
  await inspect(page, "reminder-built");
  await button(page, "Publish").click();
  await button(page, "Publish version 1").click();
  await page.getByText("Version 1 is published.").waitFor();

  await page.getByRole("link", { name: "Events", exact: true }).click();
  await button(page, "Send an event").click();
  await page.getByRole("textbox", { name: "Type", exact: true }).fill("appointment.booked");
  await page.getByRole("textbox", { name: "Key", exact: true }).fill("apt-1");
  await page.getByRole("textbox", { name: "Data", exact: true }).fill(JSON.stringify(booking("Ada", 10)));
  await button(page, "Send the event").click();
  await page.getByRole("link", { name: /^run / }).click();
  await app.api.sendEvents([
    { type: "appointment.booked", key: "apt-2", data: booking("Grace", "05") },
    { type: "appointment.moved", key: "apt-2", data: booking("Grace", 10) },
    { type: "appointment.booked", key: "apt-3", data: booking("Alan", 10) },
    { type: "appointment.cancelled", key: "apt-3" },
  ]);

  await app.skip("8d");
  await page.getByText("Sent “See you tomorrow” to ada@example.com").waitFor();
  await expect.poll(async () => (await app.api.listRuns({ key: "apt-2" })).data[0].waiting?.reason).toBe("event");
  await app.api.sendEvents({ type: "appointment.confirmed", key: "apt-1" });
  await page.getByText("Received appointment.confirmed").waitFor();
  await inspect(page, "reminder-run");
  await app.skip("13h");
  await expect.poll(() => desk.requests.map(({ url }) => url)).toEqual(["/unconfirmed/apt-2"]);
  expect(mail.messages.toSorted((a, b) => a.to[0].localeCompare(b.to[0]))).toMatchObject([
    { to: ["ada@example.com"], raw: expect.stringMatching(/Subject: See you tomorrow.*Please confirm, Ada/s) },
    { to: ["grace@example.com"], raw: expect.stringContaining("Please confirm, Grace") },
  ]);
});
