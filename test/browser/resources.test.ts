import { createHmac } from "node:crypto";
import { expect, test } from "vitest";
import { startEndpoint, startMailServer } from "../support/sending.ts";
import { button, field } from "./editor-support.ts";
import { inspect, PHONE, startApp } from "./support/app.ts";

const section = (page, name) => page.getByRole("navigation", { name: "Settings" }).getByRole("link", { name }).click();

async function fill(page, values) {
  for (const [label, value] of Object.entries(values)) await field(page, label).fill(value);
}

async function save(page, values) {
  await fill(page, values);
  await button(page, "Save").click();
  await page.getByRole("dialog").waitFor({ state: "hidden" });
}

test("an admin keeps a secret and a variable, and a source that checks signatures", async () => {
  const app = await startApp();
  const page = await app.signIn("admin", "/settings/secrets", { expectedFailures: [412, 422] });
  await button(page, "New secret").click();
  await save(page, { Name: "SHOP", Value: "open-sesame" });
  await button(page, "New secret").click();
  await fill(page, { Name: "SHOP", Value: "another" });
  await button(page, "Save").click();
  await page.getByText("There is a secret of this name.").waitFor();
  await inspect(page, "secret-form");
  await button(page, "Go back").click();

  await section(page, "Variables");
  await button(page, "New variable").click();
  await save(page, { Name: "desk", Value: "a" });
  await button(page, "Change desk").click();
  await save(page, { Value: "https://desk.example.com" });
  await page.getByRole("cell", { name: "https://desk.example.com" }).waitFor();
  await inspect(page, "variables");
  await button(page, "Delete desk").click();
  await button(page, "Delete").click();
  await page.getByText("No variables yet").waitFor();

  await section(page, "Webhook sources");
  await button(page, "New source").click();
  await field(page, "Signature").selectOption("hmac_sha256");
  await fill(page, { Name: "shop", "Event type": "order.{{ body.action }}", Secret: "SHOP", Header: "X-Signature" });
  await fill(page, { Key: "{{ bdy.order }}", Data: '{"total": "{{ body.sum }}"}' });
  await button(page, "Save").click();
  await page.getByText('Did you mean "body"?').waitFor();
  await inspect(page, "source-form");
  await save(page, { Key: "{{ body.order }}" });
  await button(page, "Change shop").click();
  await save(page, { Id: "{{ body.order }}" });

  const address = await field(page, "Address of shop").inputValue();
  const body = JSON.stringify({ action: "paid", order: 7, sum: 20 });
  const post = async (secret) => {
    const headers = { "x-signature": createHmac("sha256", secret).update(body).digest("hex") };
    return (await fetch(address, { method: "POST", body, headers })).status;
  };
  expect([await post("open-sesame"), await post("another")]).toEqual([202, 401]);
  expect(await app.api.getEvent("shop:7")).toMatchObject({ type: "order.paid", key: "7", data: { total: 20 } });
  await page.getByText("The signature does not match.").waitFor();
  await inspect(page, "sources");
  await button(page, "Renew the address of shop").click();
  await button(page, "Renew").click();
  await expect.poll(() => field(page, "Address of shop").inputValue()).not.toBe(address);
  expect(await post("open-sesame")).toBe(404);

  const editor = await app.signIn("editor", "/settings/secrets");
  expect(await button(editor, "Change SHOP").getAttribute("aria-description")).toContain("takes the admin role");
  await section(editor, "Webhook sources");
  await editor.getByText("Only admins can see this").waitFor();
});

test("connections are added, changed without their credentials, and tested", async () => {
  const mail = await startMailServer();
  const twilio = await startEndpoint(() => [401, { code: 20003, message: "Authenticate" }]);
  const app = await startApp({ allowHosts: [mail.host, twilio.host] });
  const page = await app.signIn("admin", "/settings/connections", { expectedFailures: [422] });
  await button(page, "New connection").click();
  await fill(page, { Name: "mail", Server: "mail.example.com", From: "desk@example.com" });
  await button(page, "Save").click();
  await page.getByText("Write the address as in").waitFor();
  await inspect(page, "connection-form");
  await save(page, { Server: mail.url, "Most messages at once": "5" });
  expect((await app.api.listConnections()).data).toMatchObject([{ concurrency: 5 }]);
  await button(page, "Send a test through mail").click();
  await button(page, "Send").click();
  await page.getByText("The mail server took the test").waitFor();
  expect(mail.messages).toMatchObject([{ from: "desk@example.com", to: ["admin@example.com"] }]);

  await button(page, "New connection").click();
  await field(page, "Kind").selectOption("bird");
  await save(page, { Name: "bird", "API key": "key", From: "Desk", "Base URL": twilio.url });
  await button(page, "New connection").click();
  await field(page, "Kind").selectOption("twilio");
  await fill(page, { Name: "texts", "Account SID": "AC1", "Auth token, or the API key's secret": "token" });
  await save(page, { From: "+14155550100", "Base URL": twilio.url });
  await inspect(page, "connections");
  await button(page, "Change texts").click();
  await inspect(page, "connection-change");
  await page.getByPlaceholder("Leave empty to keep").waitFor();
  await fill(page, { "Base URL": "http://127.0.0.1:1" });
  await page.getByPlaceholder("Enter again for the new address").waitFor();
  await save(page, { From: "+14155550123", "Base URL": twilio.url });
  await button(page, "Send a test through texts").click();
  await field(page, "To").fill("+4915112345678");
  await button(page, "Send").click();
  await page.getByRole("dialog").getByText("Authenticate").waitFor();
  expect(twilio.requests).toMatchObject([
    { headers: { authorization: `Basic ${btoa("AC1:token")}` }, body: expect.stringContaining("14155550123") },
  ]);
  expect((await app.api.listAudit()).data.filter(({ action }) => action.includes("test_"))).toMatchObject([
    { action: "connection.test_failed", target: "texts", details: { error: expect.stringContaining("Authenticate") } },
    { action: "connection.test_succeeded", target: "mail" },
  ]);
  await button(page, "Go back").click();
  await page.setViewportSize(PHONE);
  await inspect(page, "connections-phone");
});
