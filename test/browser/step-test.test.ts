import { expect, test } from "vitest";
import { startEndpoint } from "../support/sending.ts";
import { button, card, field, log, PATH } from "./editor-support.ts";
import { inspect, startApp } from "./support/app.ts";

const SECRET = "hush-0123456789";

test("a test is sent after asking, and later steps pick from its answer", async () => {
  const endpoint = await startEndpoint(({ headers }, count) =>
    count === 1 ? [503, "Try later"] : [201, { invoice: { number: "R-17" }, echo: headers["x-key"] }],
  );
  const app = await startApp({ allowHosts: [endpoint.host] });
  await app.api.setSecret("KEY", { value: SECRET });
  const request = { headers: { "X-Key": "{{ secrets.KEY }}" }, json: { name: "{{ trigger.data.name }}" } };
  const steps = [{ id: "bill", type: "http", url: `${endpoint.url}/invoices`, ...request }, log("note")];
  await app.api.saveDraft("demo", { name: "demo", trigger: { type: "manual", sample: { name: "Ada" } }, steps });
  const page = await app.signIn("editor", PATH, { viewport: { width: 1360, height: 1100 } });
  const dialog = page.getByRole("dialog", { name: "Send a test of “bill”" });
  const shown = () => expect.poll(() => dialog.innerText());
  const supposeData = async (data) => {
    await button(page, "Preview").click();
    await button(page, "Sample data, results and events").click();
    await field(page, "Sample data").fill(data);
    await card(page, "bill").click();
    await button(page, "Send a test").click();
  };

  await supposeData("{}");
  await shown().toMatch(/nothing to send yet.*"bill" fails before it sends anything/s);
  await page.keyboard.press("Escape");
  await dialog.waitFor({ state: "detached" });
  await expect.poll(() => page.locator(":focus").innerText()).toBe("Send a test");

  await supposeData("name: Grace");
  await shown().toMatch(/really sends POST http:.*\/invoices.*"name": "Grace"/s);
  await inspect(page, "step-test-asking");
  expect(endpoint.requests).toEqual([]);
  await button(page, "Send for real").click();
  await shown().toMatch(/The test failed.*answered 503: Try later/s);
  await button(page, "Done").click();
  await dialog.waitFor({ state: "detached" });

  await button(page, "Send a test").click();
  await button(page, "Send for real").click();
  await shown().toMatch(/The test was sent.*"number": "R-17"/s);
  await shown().not.toContain(SECRET);
  await inspect(page, "step-test-answer");
  expect(endpoint.requests).toMatchObject(Array(2).fill({ headers: { "x-key": SECRET }, body: '{"name":"Grace"}' }));
  await button(page, "Done").click();

  await card(page, "note").click();
  await button(page, "Pick a field for “Message”").click();
  expect(await button(page, "Send a test").count()).toBe(0);
  await page.getByRole("option", { name: "bill › body › invoice › number R-17" }).click();
  expect(await field(page, "Message").inputValue()).toContain("{{ steps.bill.body.invoice.number }}");
  await button(page, "Preview").click();
  await expect.poll(() => page.getByRole("list", { name: "Timeline" }).innerText()).toContain("R-17");
  expect((await app.api.listRuns()).data).toEqual([]);
});
