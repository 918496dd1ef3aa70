import { expect, test } from "vitest";
import { parseMail } from "../support/mail.ts";
import { startMailServer } from "../support/sending.ts";
import { addStep, button, canvas, choose, field } from "./editor-support.ts";
import { inspect, startApp } from "./support/app.ts";

const TABLE = `<table>{{ for row in steps.collect.events }}<tr><td>{{ row.data.text }}</td></tr>{{ end }}</table>
<a href="{{ unsubscribe_url }}">Unsubscribe</a>`;

test("a weekly digest at each recipient's own time is built in the editor", async () => {
  const mail = await startMailServer();
  const app = await startApp({ now: "2027-03-01T10:00:00Z", allowHosts: [mail.host] });
  await app.stop();
  app.settings = { publicUrl: app.url };
  await app.start();
  await app.api.setConnection("mail", { type: "smtp", url: mail.url, from: "shop@example.com" });
  await app.api.setTopic("digest", {});
  const page = await app.signIn("editor", "/automations", { viewport: { width: 1360, height: 1300 } });
  const form = page.locator("[data-part=fields]");
  const eventType = async () => {
    await field(page, "Event types").fill("comment.added");
    await page.keyboard.press("Enter");
    await page.keyboard.press("Tab");
  };
  const map = async (what, label, text) => {
    await button(page, `Use a field as the ${what}`).click();
    await field(page, label).fill(text);
  };

  await button(page, "New automation").first().click();
  await page.getByText("Weekly digest").waitFor();
  await field(page, "Title").fill("Digest");
  await button(page, "Create").click();
  await canvas(page).waitFor();
  await form.getByText("On an event").click();
  await eventType();
  await addStep(page, "the trigger", "Collect events");
  await eventType();
  await form.getByRole("switch", { name: /^Go on only within set hours/ }).click();
  await map("zone", "Zone of these hours", "{{ trigger.data.zone }}");
  await map("weekday", "Opens on", "{{ trigger.data.day }}");
  await map("opening", "Opens at", "{{ trigger.data.hour }}:00");
  await map("closing", "Closes at", "{{ trigger.data.hour }}:30");
  await inspect(page, "form-collect");
  await addStep(page, "collect", "Email");
  await choose(page, "Connection", "mail");
  await field(page, "To, address 1").fill("{{ trigger.data.email }}");
  await field(page, "Subject").fill("Your week");
  await page.locator("summary", { hasText: "Opt-outs and cap" }).click();
  await choose(page, "Topic", "digest");
  await page.locator("summary", { hasText: "Formatted version" }).click();
  await field(page, "HTML").fill(TABLE);
  await button(page, "Publish").click();
  await button(page, "Publish version 1").click();
  await page.getByText("Version 1 is published.").waitFor();

  const user = { email: "ada@example.com", zone: "Asia/Tokyo", day: "sun", hour: 18 };
  for (const text of ["One", "Two"])
    await app.api.sendEvents({ type: "comment.added", key: "ada", data: { ...user, text } });
  const [{ id, wake_at }] = (await app.api.listRuns({})).data;
  expect(wake_at).toBe("2027-03-07T09:00:00.000Z");
  await page.goto(`${app.url}/runs/${id}`);
  await page.getByText("Collects comment.added with the key ada: 2 events so far").waitFor();
  await inspect(page, "run-collecting");
  await button(page, "Wake now").click();
  await expect.poll(() => mail.messages.length).toBe(1);
  expect((await parseMail(mail.messages[0])).text).toMatch(/^One\nTwo\n\nUnsubscribe <http\S+\/u\/\S+>/);
});
