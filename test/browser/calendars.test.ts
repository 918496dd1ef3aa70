import { expect, test } from "vitest";
import { at, manual, NOTE, pause, scheduled } from "../support/rig.ts";
import { inspect, startApp } from "./support/app.ts";

const button = (page, name) => page.getByRole("button", { name, exact: true });

test("importing a calendar moves the next occurrence, and the forecast says why", async () => {
  const app = await startApp({ now: at("08:00") });
  const page = await app.signIn("editor", "/calendars");
  await button(page, "New calendar").click();
  await page.getByLabel("Name", { exact: true }).fill("closures");
  await button(page, "Create").click();
  await page.getByRole("heading", { name: "closures" }).waitFor();
  await app.publish(scheduled({ repeat: "day", at: "12:00", except: { calendar: "closures", holidays: "DE" } }));
  expect((await app.api.getAutomation("job")).next_occurrence).toBe(at("12:00"));

  await button(page, "Import").click();
  const buffer = Buffer.from("\uFEFFClosures;\r\nDate;Reason\r\n03/05/2027;Stocktaking\r\n;\r\n04/05/2027;Outing\r\n");
  await page.locator("input[type=file]").setInputFiles({ name: "closures.csv", mimeType: "text/csv", buffer });
  await page.getByText('Line 3: "03/05/2027" could be 3 May or 5 March.').waitFor();
  await page.getByRole("radio", { name: "The day" }).click();
  await page.getByText("Read 2 days: 2 to add, 0 to remove.").waitFor();
  await inspect(page, "calendar-import");
  expect((await app.api.getCalendar("closures")).days).toEqual([]);
  await button(page, "Import and save").click();
  await page.getByText(/job occurs next on Wed 5 May/).waitFor();

  await button(page, "Wed 5 May 2027").click();
  await page.getByLabel("Name of Wed 5 May 2027").fill("Move");
  await button(page, "Save").click();
  await page.getByText(/job occurs next on Fri 7 May/).waitFor();
  await inspect(page, "calendar");

  await page.getByRole("link", { name: "job" }).click();
  await page.getByRole("note").getByText('5 May is in the calendar "closures" (Move): skipped.').waitFor();
  await page.getByRole("note").getByText("6 May is Ascension Day: skipped.").waitFor();
  await inspect(page, "calendar-forecast");
  await page.getByRole("link", { name: "Automations" }).first().click();
  await page.getByText(/Fri 7 May, 12:00/).waitFor();
});

test("an import asks for the encoding, the column and the rows, and saves nothing until it has them", async () => {
  const app = await startApp({ now: at("08:00") });
  await app.api.setCalendar("closures", { days: [] });
  const page = await app.signIn("editor", "/calendars/closures");
  const choose = (name, buffer) =>
    page.locator("input[type=file]").setInputFiles({ name, mimeType: "text/plain", buffer });
  await button(page, "Import").click();
  const rows = "DE;03.05.2027;05.05.2027;Büro zu\nFR;14.07.2027;;Fête nationale\nAT;26.10.2027;;Nationalfeiertag";
  await choose("offices.csv", Buffer.from(`Country;Closed;Short days;Name\n${rows}`, "latin1"));
  await page.getByText(/The file is not UTF-8 text/).waitFor();
  await inspect(page, "calendar-import-encoding");
  await page.getByRole("combobox", { name: /Which encoding/ }).click();
  await page.getByRole("option", { name: /windows-1252/ }).click();
  await page.getByText(/The columns "Closed", "Short days" hold dates/).waitFor();
  await inspect(page, "calendar-import-columns");
  await page.getByRole("checkbox", { name: "Closed" }).click();
  await page.getByText(/The rows differ in "Country"/).waitFor();
  expect(await button(page, "Import and save").isDisabled()).toBe(true);
  await page.getByRole("combobox", { name: "Which rows count, by Country?" }).click();
  await page.getByRole("option", { name: "DE" }).click();
  await page.getByText("Read 1 day: 1 to add, 0 to remove.").waitFor();
  await page.getByRole("option", { name: "FR" }).click();
  await page.getByText("Read 2 days: 2 to add, 0 to remove.").waitFor();
  await page.keyboard.press("Escape");
  await inspect(page, "calendar-import-rows");
  await button(page, "Import and save").click();
  await expect
    .poll(async () => (await app.api.getCalendar("closures")).days)
    .toEqual([
      { date: "2027-05-03", name: "Büro zu" },
      { date: "2027-07-14", name: "Fête nationale" },
    ]);

  await button(page, "Import").click();
  const event = (day, name, kind) => `BEGIN:VEVENT\nDTSTART:${day}\nSUMMARY:${name}\nDESCRIPTION:${kind}\nEND:VEVENT\n`;
  const events = event(20270214, "Valentine's Day", "Observance") + event(20270503, "May Day", "Public holiday");
  await choose("basic.ics", Buffer.from(`BEGIN:VCALENDAR\n${events}END:VCALENDAR`));
  await page.getByText("Read 1 day: 0 to add, 1 to remove.").waitFor();
  await inspect(page, "calendar-import-observances");
  await page.getByRole("checkbox", { name: "Count observances as days off" }).click();
  await page.getByText("Read 2 days: 1 to add, 1 to remove.").waitFor();
});

test("the editor resolves a clock change, and loads the holidays only when they are asked for", async () => {
  const app = await startApp({ now: at("08:00") });
  await app.publish(scheduled({ repeat: "week", weekdays: ["thu", "sun"], at: "02:30", timezone: "Europe/Berlin" }));
  const page = await app.signIn("editor", "/automations/job");
  const next = page.getByRole("region", { name: "Next occurrence" });
  await next.getByText(/Thu 6 May/).waitFor();
  await inspect(page, "clock-change-options");
  await button(page, "Run when the gap ends").click();
  await button(page, "Run only the first time").click();
  await page.getByText("The clocks change at this time of day").waitFor({ state: "detached" });

  const downloads = [];
  page.on("request", (request) => request.resourceType() === "script" && downloads.push(request.url()));
  await page.getByText("Holidays and days off").click();
  await page.getByRole("combobox", { name: "Public holidays" }).fill("Bavaria");
  await page.getByRole("option", { name: "Germany, Bayern / Bavaria (DE-BY)" }).click();
  await page.keyboard.press("Escape");
  expect(downloads).not.toEqual([]);
  await page.getByRole("radio", { name: "Is postponed" }).click();
  await next.getByText("6 May is Ascension Day: postponed to the 7th.").waitFor();
  await inspect(page, "schedule-exceptions");
});

test("a delay gets a window, and the preview says why its time moved", async () => {
  const app = await startApp({ now: at("18:00") });
  await app.publish(manual([pause("1h"), NOTE]));
  const page = await app.signIn("editor", "/automations/job");
  await page.getByText("For 1 hour").first().click();
  await page.getByRole("switch", { name: /^Go on only within set hours/ }).click();
  await page.getByText("For 1 hour, between 09:00 and 17:00").first().waitFor();
  await inspect(page, "delay-window");
  await button(page, "Preview").click();
  await page
    .getByText(/is outside the window \(09:00 to 17:00, Europe\/Berlin\): moved to 09:00 on 4 May 2027/)
    .waitFor();
  await inspect(page, "delay-window-preview");
});
