import { expect, test } from "vitest";
import {
  addStep,
  button,
  canvas,
  card,
  choose,
  field,
  log,
  manual,
  NOW,
  openEditor,
  PATH,
  save,
  showView,
  yaml,
} from "./editor-support.ts";
import { inspect, startApp } from "./support/app.ts";

test("a weekday schedule is built from blank, previewed and published", async () => {
  const trigger = { type: "schedule", repeat: "day", at: "09:00", timezone: "America/New_York" };
  const { app, page } = await openEditor({ name: "demo", trigger, steps: [] });
  await inspect(page, "editor-blank");
  await choose(page, "Repeat", "Every weekday");
  await field(page, "Time").fill("08:30");
  await button(page, "Add a step after the trigger").click();
  await inspect(page, "editor-step-picker");
  await page.getByRole("option", { name: /^Delay/ }).click();
  await field(page, "Duration").fill("2");
  await addStep(page, "delay", "HTTP request");
  await field(page, "URL").fill("https://chat.example.com/{{ trigger.type }}");

  await button(page, "Preview").click();
  await page.getByLabel("Start time").fill("2027-03-29T08:30");
  const timeline = page.getByRole("list", { name: "Timeline" });
  await expect
    .poll(async () => (await timeline.innerText()).replace(/\s+/g, " "))
    .toContain(
      "Mon 29 Mar, 08:30 EDT Mon 29 Mar, 14:30 CEST for you Starts on schedule " +
        "delay Waits 2 hours, until Mon 29 Mar, 10:30 EDT 2 hours later " +
        "Mon 29 Mar, 10:30 EDT Mon 29 Mar, 16:30 CEST for you delay Continues after 2 hours " +
        "http Would send GET https://chat.example.com/schedule",
    );
  await inspect(page, "editor-preview");

  await button(page, "Publish").click();
  await page.getByRole("dialog").getByText("Wed 24 Mar, 08:30 EDT").waitFor();
  await inspect(page, "editor-publish");
  await button(page, "Publish version 1").click();
  await page.getByText("Version 1 is published.").waitFor();
  expect(await app.api.getAutomation("demo")).toMatchObject({
    state: "active",
    next_occurrence: "2027-03-24T12:30:00.000Z",
    draft: { trigger: { repeat: "weekday", at: "08:30" }, steps: [{ type: "delay", for: "2h" }, { type: "http" }] },
  });
});

test("two 15-day delays are refused, and the error leads to its step", async () => {
  const delay = (id, length) => ({ id, type: "delay", for: length });
  const { app, page } = await openEditor(manual(delay("first", "15d"), delay("second", "1d"), log("done")));
  await card(page, "second").click();
  await field(page, "Duration").fill("15");
  await card(page, "second").and(page.locator("[data-wrong]")).waitFor();
  await card(page, "done").click();
  await button(page, "Publish").click();
  const error = page.getByRole("dialog").getByRole("list", { name: "Problems" }).getByRole("button");
  expect(await error.innerText()).toMatch(/first.*second.*30 days/s);
  expect(await button(page, "Publish version 1").isDisabled()).toBe(true);
  await inspect(page, "editor-refused");
  await error.click();
  await page.getByRole("heading", { name: "second" }).waitFor();
  await inspect(page, "editor-problem");
  await save(page);
  expect((await app.api.getAutomation("demo")).version).toBeNull();
});

test("a viewer can preview, and is told why they cannot save or publish", async () => {
  const app = await startApp({ now: NOW });
  await app.api.saveDraft("demo", manual(log("hello", { message: "<b>Hello</b>" })));
  const page = await app.signIn("viewer", PATH);
  await card(page, "hello").click();
  await page.keyboard.press("Delete");
  expect(await field(page, "Message").isEditable()).toBe(false);
  for (const name of ["Save", "Publish"]) {
    expect(await button(page, name).isDisabled()).toBe(true);
    expect(await button(page, name).getAttribute("aria-description")).toContain("The viewer role may not save");
    await button(page, name).click({ force: true });
  }
  await inspect(page, "editor-viewer");
  await button(page, "Preview").click();
  await page.getByText("Logs: <b>Hello</b>").waitFor();
  await showView(page, "YAML");
  await yaml(page).pressSequentially("x");
  expect(await page.getByText("Draft saved").count()).toBe(1);
  expect(await page.getByRole("dialog").count()).toBe(0);
  expect((await app.api.getAutomation("demo")).version).toBeNull();
});

test("the YAML and the forms edit one draft, and lose neither a field nor broken text", async () => {
  const { page, saved } = await openEditor(manual(log("hello", { colour: "red" })));
  await card(page, "hello").click();
  await field(page, "Message").fill("From the form");
  await showView(page, "YAML");
  expect(await yaml(page).innerText()).toContain("message: From the form");
  await page.locator(".cm-lintRange-error", { hasText: "colour" }).first().waitFor();
  await inspect(page, "editor-yaml");

  await yaml(page).press("Control+End");
  await page.keyboard.insertText('  - { id: typed, type: log, message: "From the text');
  await page
    .getByRole("list", { name: "Problems" })
    .getByText(/^Line \d+$/)
    .first()
    .waitFor();
  expect(await button(page, "Save").getAttribute("aria-description")).toContain("The YAML cannot be read");
  await showView(page, "Canvas");
  expect(await field(page, "Message").isEditable()).toBe(false);
  await inspect(page, "editor-broken-yaml");
  await button(page, "Fix the YAML").click();
  await yaml(page).press("Control+End");
  await page.keyboard.type('" }');
  await showView(page, "Canvas");
  await card(page, "typed").click();
  expect(await field(page, "Message").inputValue()).toBe("From the text");
  await save(page);
  expect(await saved()).toEqual(
    manual(log("hello", { message: "From the form", colour: "red" }), log("typed", { message: "From the text" })),
  );
});

test("a flow is edited by keyboard alone, with undo and redo", async () => {
  const { page, saved } = await openEditor(manual(log("a"), log("b", { message: "{{ steps.a.message }}" })));
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const focused = (locator) => locator.and(page.locator(":focus")).waitFor();
  const expectSaved = async (...steps) => {
    await press("Control+s");
    await expect.poll(saved).toEqual(manual(...steps));
    await page.getByText("Draft saved").waitFor();
  };
  await button(page, "Publish").focus();
  await press("Tab", "ArrowDown", "a");
  await focused(page.getByPlaceholder("Search"));
  await page.keyboard.type("log");
  await press("Enter");
  await focused(canvas(page));
  await press("Enter");
  await focused(field(page, "Message"));
  await page.keyboard.type("new");
  await press("Escape", "ArrowUp", "p");
  await focused(field(page, "Next"));
  await page.keyboard.type("b");
  await page.locator("[data-combobox-selected]", { hasText: /^b$/ }).waitFor();
  await press("Enter", "Tab", "Tab", "Tab", "Tab");
  await focused(field(page, "Step id"));
  await page.keyboard.type("first");
  await press("Enter", "Escape");
  const [first, added] = [log("first", { message: "a", next: "b" }), log("log", { message: "new" })];
  const reader = log("b", { message: "{{ steps.first.message }}" });
  await expectSaved(first, added, reader);

  await press("ArrowDown", "Delete");
  await expectSaved({ ...first, next: "end" }, { ...added, next: undefined });
  await press(...Array(5).fill("Control+z"));
  await expectSaved(log("a"), log("b", { message: "{{ steps.a.message }}" }));
  await press(...Array(4).fill("Control+Shift+z"));
  await expectSaved(first, added, reader);
  await press("?");
  await page.getByRole("dialog", { name: "Keyboard shortcuts" }).waitFor();
  await inspect(page, "editor-shortcuts");
});

test("a path is connected and re-routed by dragging", async () => {
  const { page, saved } = await openEditor(manual(log("a"), log("b"), log("c")));
  const drag = async (from, path, to) => {
    await page.locator(`[data-nodeid="${from}"][data-handleid='["${path}"]']`).hover();
    await page.mouse.down();
    const { x, y } = await card(page, to).boundingBox();
    await page.mouse.move(x + 40, y + 30, { steps: 4 });
    await page.mouse.up();
  };
  await drag(0, "on_error", "b");
  await page.getByTitle("If it fails").waitFor();
  await drag(0, "next", "c");
  await save(page);
  expect(await saved()).toEqual(manual(log("a", { on_error: "b", next: "c" }), log("b"), log("c")));
});

test("supposed data, results, events and variables decide the path that the preview lights", async () => {
  const { app, page } = await openEditor(
    manual(
      { id: "big", type: "branch", cases: [{ when: "trigger.data.?sum.orValue(0) < 100", next: "end" }] },
      { id: "paid", type: "wait", event: "order.paid", timeout: "1d", on_timeout: "end" },
      { id: "ship", type: "http", url: "{{ vars.shop }}/ship", next: "end", on_error: "alarm" },
      log("alarm"),
    ),
  );
  await app.api.setVariable("shop", { value: "https://shop.example.com" });
  const lit = () =>
    page.locator("g[data-preview=taken]").evaluateAll((lines) => lines.map(({ dataset }) => dataset.path).sort());
  await button(page, "Preview").click();
  await expect.poll(lit).toEqual(["0.cases.0.next", "trigger.next"]);
  await button(page, "Sample data, results and events").click();
  await field(page, "Sample data").fill("sum: [");
  await page.getByText("Correct the field above").waitFor();
  await field(page, "Sample data").fill("sum: 250");
  await field(page, "Key").fill("order-1");
  await expect.poll(lit).toEqual(["0.next", "1.on_timeout", "trigger.next"]);
  await button(page, "Suppose an event").click();
  await page.getByText("Would send GET https://shop.example.com/ship").waitFor();
  await choose(page, "Suppose the result of an action", "ship");
  await field(page, "Result of ship").fill("status: 404");
  await expect.poll(lit).toEqual(["0.next", "1.next", "2.on_error", "3.next", "trigger.next"]);
  await inspect(page, "editor-suppositions");
});

test("expressions about time give the same in the browser as on the server, also with a wrapped Date", async () => {
  const message =
    "{{ format_time(now + duration('1h'), 'America/Vancouver', 'd MMMM HH:mm z') }} {{ now }} {{ 7 / 2 }} {{ run.?key.hasValue() }}";
  const definition = manual(log("tell", { message }));
  const app = await startApp({ now: NOW });
  await app.api.saveDraft("demo", definition);
  const page = await app.signIn("viewer", PATH);
  await button(page, "Preview").click();
  await page.getByLabel("Start time").fill("2027-12-01T12:00");
  const { steps } = await app.api.preview({ automation: definition, at: "2027-12-01T11:00:00Z" });
  expect(steps[0].output.message).toMatch(/^1 December 05:00 /);
  await page.getByText(`Logs: ${steps[0].output.message}`).waitFor();
});

test("an unfinished draft is drawn, with the problems that only the server knows", async () => {
  const call = { id: "call", type: "http", url: "https://example.com/", sign: "missing", on_error: "nowhere" };
  const { page } = await openEditor(
    manual(call, log("twin"), log("twin", { next: "call" }), { id: "odd", type: 7 }, null),
  );
  await canvas(page).getByText("No “nowhere”").waitFor();
  const problems = page.getByRole("list", { name: "Problems" });
  await problems.getByRole("button", { name: /No secret has this name/ }).waitFor();
  await problems.getByRole("button", { name: /There is no step "nowhere"/ }).click();
  await field(page, "If it fails").and(page.locator(":focus")).waitFor();
  await inspect(page, "editor-unfinished");
  await problems.getByRole("button", { name: /Expected a step/ }).click();
  await choose(page, "Type", "Log");
  await field(page, "Message").waitFor();
});

test("of 500 steps only those in view are drawn, and the last can be reached and edited", async () => {
  const steps = Array.from({ length: 500 }, (_, index) => log(`s${index}`, { on_error: "end" }));
  const { page, saved } = await openEditor(manual(...steps));
  await canvas(page).press("End");
  await card(page, "s499").waitFor();
  expect(await page.locator(".react-flow__node").count()).toBeLessThan(40);
  await field(page, "Message").fill("last");
  await save(page);
  expect(await saved()).toEqual(manual(...steps.with(499, { ...steps[499], message: "last" })));
});
