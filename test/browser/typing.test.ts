// What a form shows is saved, or blocks saving with a problem that leads to it.
import { expect, test } from "vitest";
import { button, canvas, card, choose, field, log, manual, openEditor, save } from "./editor-support.ts";
import { inspect } from "./support/app.ts";

const TALL = { viewport: { width: 1360, height: 1200 } };
const problems = (page) => page.getByRole("list", { name: "Problems" });
const hasFocus = (locator) => expect.poll(() => locator.evaluate((each) => each === document.activeElement)).toBe(true);

async function expectBlocked(page, reason) {
  await problems(page).getByText(reason).waitFor();
  await page.getByText("Unsaved changes", { exact: true }).waitFor();
  for (const name of ["Save", "Publish"]) expect(await button(page, name).getAttribute("aria-disabled")).toBe("true");
}

async function saveByKey(page) {
  await page.getByText("Unsaved changes", { exact: true }).waitFor();
  await page.keyboard.press("Control+s");
  await page.getByText("Draft saved").waitFor();
}

test("values that cannot be stored as typed block saving, and outlast a move and a reload", async () => {
  const call = { id: "call", type: "http", url: "https://example.com", json: { a: 1 } };
  const { page, saved } = await openEditor(manual(log("first"), call), TALL);
  await card(page, "call").click();
  await field(page, "Content of field 1").fill("");
  await page.keyboard.type("12,50");
  await expectBlocked(page, "Write a number");
  await field(page, "Content of field 1").fill("91234567890123456789");
  await button(page, "Add field").click();
  await field(page, "Name of field 2").fill("a");
  await expectBlocked(page, 'Two rows are named "a"');
  await inspect(page, "typing-two-names");
  await button(page, "Discard what was typed").click();

  await page.getByRole("group", { name: "JSON fields" }).getByRole("button", { name: "Edit as JSON" }).click();
  const json = field(page, "JSON fields as JSON");
  expect(await json.inputValue()).toContain('"a": 91234567890123456789');
  await json.fill('{"b": 2,}');
  await button(page, "Move this step up").click();
  await card(page, "first").click();
  await expectBlocked(page, "not valid JSON");
  page.once("dialog", (dialog) => dialog.accept());
  await page.reload();
  await problems(page).getByText("not valid JSON").click();
  await hasFocus(json);
  expect(await json.inputValue()).toBe('{"b": 2,}');
  await json.fill('{"b": 2}');

  await field(page, "Step id").fill("first");
  await expectBlocked(page, /first/);
  await field(page, "Step id").fill("call");
  await field(page, "If it fails").fill("nowhere");
  await expectBlocked(page, '"nowhere" is not chosen yet');
  await field(page, "If it fails").fill("first");
  await saveByKey(page);
  expect((await saved()).steps).toEqual([{ ...call, json: { b: 2 }, on_error: "first" }, log("first")]);
});

test("zones, times, offsets and event types count as they are typed", async () => {
  const trigger = { type: "schedule", repeat: "day", at: "17:45", timezone: "UTC" };
  const pause = { id: "pause", type: "delay", until: "{{ trigger.scheduled_at }}", offset: "1h" };
  const { page, saved } = await openEditor({ ...manual(pause), trigger }, TALL);
  await button(page, "Edit cron expression").click();
  await choose(page, "Repeat", "Every day");
  const zone = field(page, "Time zone");
  await zone.fill("Atlantis");
  await page.keyboard.press("Tab");
  await expectBlocked(page, '"Atlantis" is not chosen yet');
  await zone.fill("");
  await page.keyboard.type("America/Bahia_Banderas");
  await page.keyboard.press("Tab");
  expect(await zone.inputValue()).toBe("America/Bahia Banderas");
  await zone.fill("New York");
  await saveByKey(page);
  expect((await saved()).trigger).toEqual({ ...trigger, timezone: "America/New_York" });

  await page.keyboard.press("Escape");
  await page.getByText("Start and end").click();
  await field(page, "Not after").pressSequentially("12");
  await expectBlocked(page, "not a whole date");
  await button(page, "Discard what was typed").click();
  expect(await field(page, "Not after").evaluate((input) => input.validity.badInput)).toBe(false);

  await page.getByText("On an event").click();
  await field(page, "Event types").pressSequentially("order.paid order.sent");
  await saveByKey(page);
  expect((await saved()).trigger.event).toEqual(["order.paid", "order.sent"]);
  await page.keyboard.type("_again");
  await button(page, "Add field").click({ delay: 50 });
  await field(page, "Name of field 1").waitFor();

  await card(page, "pause").click();
  await field(page, "Offset").fill("");
  await page.keyboard.type("-24");
  expect(await field(page, "Before or after").inputValue()).toBe("before");
  await save(page);
  expect(await saved()).toMatchObject({
    trigger: { event: ["order.paid", "order.sent_again"] },
    steps: [{ offset: "-24h" }],
  });
});

test("steps move by key and by dragging, and a step for failures never becomes the start unasked", async () => {
  const steps = [log("a", { on_error: "alert" }), log("b"), log("c", { next: "end" }), log("alert")];
  const { page, saved } = await openEditor(manual(...steps), TALL);
  const order = async () => {
    await save(page);
    return (await saved()).steps.map(({ id }) => id).join();
  };
  await card(page, "c").click();
  await page.keyboard.press("Alt+ArrowUp");
  expect(await order()).toBe("a,c,b,alert");

  const [from, to] = [await card(page, "a").boundingBox(), await card(page, "b").boundingBox()];
  await page.mouse.move(from.x + 60, from.y + 30);
  await page.mouse.down();
  await page.mouse.move(to.x + 60, to.y + 50, { steps: 12 });
  await canvas(page).locator("button[data-drop]").waitFor();
  await inspect(page, "step-dragged");
  await page.mouse.up();
  expect(await order()).toBe("c,b,a,alert");

  for (const id of ["c", "b", "a"]) {
    await card(page, id).click();
    await button(page, "Delete this step").click();
  }
  await page.getByRole("dialog").getByText("every run would start at “alert”").waitFor();
  await inspect(page, "new-start");
  await button(page, "Cancel").click();
  expect(await order()).toBe("a,alert");
  await button(page, "Delete this step").click();
  await button(page, "Delete all 2 steps").click();
  expect(await order()).toBe("");
});
