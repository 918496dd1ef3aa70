import { expect, test } from "vitest";
import { startAuthorizationServer } from "../support/authorization-server.ts";
import { startEndpoint } from "../support/sending.ts";
import { inspect, PHONE, startApp } from "./support/app.ts";

test("an API is added with OAuth, connected at the authorization server, and tested", async () => {
  const api = await startEndpoint();
  const app = await startApp({ allowHosts: ["127.0.0.1"] });
  const issuer = await startAuthorizationServer(`${app.url}/settings/connections`);
  const page = await app.signIn("admin", "/settings/connections", {
    expectedFailures: [422],
    otherOrigins: [`http://${issuer.host}`],
  });
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  const field = (label) => page.getByRole("dialog").getByLabel(label, { exact: true });
  const { token_url, authorize_url, client_id, client_secret, scope } = issuer.codeFlow;
  await press("New connection");
  await field("Kind").selectOption("http");
  await field("Sign-in").selectOption("oauth2");
  const values = {
    Name: "billing",
    "Base URL": api.url,
    "Token URL": token_url,
    "Authorization URL": authorize_url,
    "Client ID": client_id,
    "Client secret": client_secret,
    Scope: scope,
    "Start no more than": "10",
  };
  for (const [label, value] of Object.entries(values)) await field(label).fill(value);
  await press("Save");
  await page.getByText('"per" is missing').waitFor();
  await inspect(page, "connection-oauth-form");
  await field("In any period of").fill("1s");
  await press("Save");
  await page.getByText("Runs wait until an admin connects it.").waitFor();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await inspect(page, "connection-not-connected");

  await press("Connect: billing");
  await page.getByText("billing is connected.").waitFor();
  expect(new URL(page.url()).search).toBe("");
  await press("Send a test through billing");
  await field("Path").fill("/me");
  await press("Send");
  await page.getByText("The API took the test for /me.").waitFor();
  expect(await issuer.isValid(api.requests[0].headers.authorization.slice("Bearer ".length))).toBe(true);
  await inspect(page, "connection-connected");

  await press("Change billing");
  await press("Save");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  expect(await app.api.getConnection("billing")).toMatchObject({ status: "ready", rate: { limit: 10, per: "1s" } });
  await page.setViewportSize(PHONE);
  await inspect(page, "connection-connected-phone");
});
