// Calls, results and paged requests in the editor and its preview.
import { expect, test } from "vitest";
import { addStep, button, canvas, card, choose, field, log, manual, NOW, PATH, save } from "./editor-support.ts";
import { inspect, PHONE, startApp } from "./support/app.ts";

const FETCH = { id: "fetch", type: "http", url: "https://example.com/invoices" };
const named = (name, steps, more = {}) => ({ ...manual(...steps), name, ...more });
const section = (page, title) => page.locator("summary", { hasText: title }).click();

async function openWith(published, draft, prepare = async (_app) => {}) {
  const app = await startApp({ now: NOW });
  await prepare(app);
  await app.api.publishAll({ automations: published });
  await app.api.saveDraft("demo", draft);
  const page = await app.signIn("editor", PATH);
  await canvas(page).waitFor();
  return { app, page };
}

async function pick(page, target, name) {
  await button(page, `Pick a field for “${target}”`).click();
  await page.getByRole("option", { name }).click();
}

async function inspectBothWidths(page, name, subject) {
  const wide = page.viewportSize();
  await subject.scrollIntoViewIfNeeded();
  await inspect(page, name);
  await page.setViewportSize(PHONE);
  await subject.scrollIntoViewIfNeeded();
  await inspect(page, `${name}-phone`);
  await page.setViewportSize(wide);
}

test("pages, a call for each item and a result are built in forms", async () => {
  const child = named("dun", [log("note")], { settings: { overlap: "skip" } });
  const { app, page } = await openWith([child], manual(FETCH));
  await card(page, "fetch").click();
  await section(page, "Fetch page after page");
  await field(page, "Items").fill("response.body.data");
  await page.getByRole("radiogroup", { name: "What gives the next request" }).getByText("Query").click();
  await button(page, "Add page parameter").click();
  await field(page, "Name of page parameter 1").fill("after");
  await pick(page, "Content of page parameter 1", /^Pages fetched/);
  await section(page, "Repeat until ready");
  await page.getByText("A step that fetches pages cannot also repeat").waitFor();
  await inspectBothWidths(page, "form-pages", button(page, "Fetch only one page"));

  await addStep(page, "fetch", "Call automation");
  await field(page, "Automation").fill("dnu");
  await card(page, "fetch").click();
  const problems = page.getByRole("list", { name: "Problems" });
  await problems.getByRole("button", { name: /no published automation "dnu"/ }).click();
  await field(page, "Automation").and(page.locator(":focus")).fill("demo");
  await problems.getByRole("button", { name: /The calls go in a circle: demo → demo/ }).click();
  await field(page, "Automation").and(page.locator(":focus")).fill("du");
  await page.getByRole("option", { name: "dun" }).click();
  expect(await page.getByRole("link", { name: /^Open dun/ }).getAttribute("href")).toBe("/automations/dun");
  await section(page, "Once for each item");
  await pick(page, "List", /^fetch › items/);
  await field(page, "Most runs at once").fill("20");
  await problems.getByRole("button", { name: /each child needs a key/ }).click();
  await field(page, "List").and(page.locator(":focus")).waitFor();
  await pick(page, "Key", /^The item/);
  await field(page, "Timeout").fill("12");
  await choose(page, "If time runs out", "End the run");
  await card(page, "call").getByText("Run dun for each of ‹fetch.items›, at most 12 hours").waitFor();
  await inspectBothWidths(page, "form-call", field(page, "Key"));

  await button(page, "Settings").click();
  await section(page, "Result");
  await button(page, "Add value").click();
  await field(page, "Name of value 1").fill("sent");
  await pick(page, "Content of value 1", /^call › succeeded/);
  await inspectBothWidths(page, "form-result", button(page, "Add value"));
  await save(page);
  const { steps, result } = (await app.api.getAutomation("demo")).draft;
  expect(result).toEqual({ sent: "{{ steps.call.succeeded }}" });
  expect(steps).toEqual([
    { ...FETCH, pages: { items: "response.body.data", query: { after: "{{ page }}" } } },
    {
      id: "call",
      type: "call",
      automation: "dun",
      each: "{{ steps.fetch.items }}",
      concurrency: 20,
      key: "{{ item }}",
      timeout: "12h",
      on_timeout: "end",
    },
  ]);
});

test("the preview fetches supposed pages, and goes into the children and theirs", async () => {
  const window = { timezone: "UTC", from: "09:00", to: "17:00", except: { calendar: "closed" } };
  const published = [
    named("dun", [{ id: "tell", type: "call", automation: "notify" }], { result: "{{ trigger.data }}" }),
    named("notify", [
      { id: "hours", type: "delay", window },
      { ...FETCH, id: "post" },
    ]),
  ];
  const draft = manual(
    { ...FETCH, pages: { items: "response.body", query: { page: "{{ page + 1 }}" } } },
    { id: "fan", type: "call", automation: "dun", each: "{{ steps.fetch.items }}", key: "k{{ item }}" },
  );
  const { page } = await openWith(published, draft, (app) =>
    app.api.setCalendar("closed", { days: [{ date: "2027-03-24" }] }),
  );
  await button(page, "Preview").click();
  const timeline = page.getByRole("list", { name: "Timeline" });
  await timeline.getByText("Continues: the list is empty").waitFor();
  await button(page, "Sample data, results and events").click();
  await choose(page, "Suppose the result of an action", "fetch");
  await field(page, "Result of fetch").fill("- body: [1, 2]\n- body: [3, 4]");
  await timeline.getByText("4 items in 2 pages").waitFor();
  await timeline.getByText("1 other run is taken to succeed at once").waitFor();
  const grandchild = page.getByRole("list", { name: "Run 1 of dun" }).getByRole("list", { name: "Run 1 of notify" });
  expect(await grandchild.textContent()).toMatch(/hours Waits .*until Thu 25 Mar, 10:00/);
  await inspectBothWidths(page, "preview-children", grandchild);

  await choose(page, "Suppose the result of an action", "notify.post");
  await field(page, "Result of notify.post").fill("status: 404");
  await timeline.getByText('Fails: 3 of 4 children of "dun" failed.').waitFor();
});
