import { expect, test } from "vitest";
import { timedSignature } from "../support/sources.ts";
import { button, field } from "./editor-support.ts";
import { inspect, PHONE, startApp } from "./support/app.ts";

test("an admin connects a provider, corrects a mapping on a kept post, and takes that again", async () => {
  const app = await startApp();
  await app.api.setSecret("STRIPE", { value: "whsec_for_tests" });
  const page = await app.signIn("admin", "/settings/sources", { expectedFailures: [422] });
  await button(page, "New source").click();
  await field(page, "Provider").selectOption("stripe");
  for (const [label, value] of Object.entries({ Name: "pay", Secret: "STRIPE", Key: "{{ body.customer }}" }))
    await field(page, label).fill(value);
  await inspect(page, "source-provider");
  await button(page, "Save").click();

  const body = JSON.stringify({
    id: "evt_1",
    type: "invoice.paid",
    data: { object: { id: "in_1", customer: "cus_1" } },
  });
  const headers = { "stripe-signature": timedSignature("whsec_for_tests", body, Date.now()) };
  const address = await field(page, "Address of pay").inputValue();
  expect((await fetch(address, { method: "POST", body, headers })).status).toBe(422);

  await button(page, "Change pay").click();
  await page.getByText("It would be refused.").waitFor();
  expect(await button(page, "Save, and take this post again").isDisabled()).toBe(true);
  await field(page, "Key").fill("{{ body.data.object.customer }}");
  await page.getByText("It would make 1 event.").waitFor();
  expect(await page.getByRole("figure", { name: "Its events" }).textContent()).toContain('"key": "cus_1"');
  await inspect(page, "source-posts");
  await page.setViewportSize(PHONE);
  await inspect(page, "source-posts-phone");
  await button(page, "Save, and take this post again").click();
  await page.getByText("Taken, with 1 event.").first().waitFor();
  expect(await app.api.getEvent("pay:evt_1")).toMatchObject({ type: "stripe.invoice.paid", key: "cus_1" });
});

test("the form keeps every part of a source that was set from a file", async () => {
  const app = await startApp();
  await app.api.setSecret("TOKEN", { value: "open-sesame" });
  const definition = {
    type: "row",
    each: "{{ body.rows }}",
    signature: { scheme: "token", secret: "TOKEN" },
    respond: { method: "POST", when: "has(body.challenge)", json: { challenge: "{{ body.challenge }}" } },
  };
  await app.api.saveSource("rows", definition);
  const page = await app.signIn("admin", "/settings/sources");
  await button(page, "Change rows").click();
  await field(page, "Key").fill("{{ item.id }}");
  await inspect(page, "source-handshake");
  await button(page, "Save").click();
  await page.getByRole("dialog").waitFor({ state: "hidden" });
  expect((await app.api.getSource("rows")).definition).toEqual({ ...definition, key: "{{ item.id }}" });
});
