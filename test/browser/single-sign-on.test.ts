import { expect, test } from "vitest";
import { startAuthorizationServer } from "../support/authorization-server.ts";
import { inspect, PASSWORD, PHONE, startApp } from "./support/app.ts";

const BO = { sub: "2", email: "bo@example.com", name: "Bo" };
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const heading = (page, name) => page.getByRole("heading", { name, exact: true }).waitFor();

async function startWithProvider(settings = {}) {
  const app = await startApp({ allowHosts: ["127.0.0.1"] });
  const provider = await startAuthorizationServer(`${app.url}/sso`);
  await app.stop();
  app.settings = { oidc: provider.oidc, ...settings };
  await app.start();
  const options = { expectedFailures: [401, 403, 409, 422], otherOrigins: [provider.oidc.issuer] };
  /** A browser of someone whom the provider knows by these claims. */
  async function open(claims, path) {
    provider.signsIn(claims);
    const page = await app.visitor(options);
    await page.goto(path);
    return page;
  }
  return { app, provider, options, open };
}

test("an admin links their account and gives a group a role, which lets someone in for a day", async () => {
  const { app, provider, options, open } = await startWithProvider();
  const admin = await app.signIn("admin", "/settings/account", options);
  await press(admin, "Link account");
  await admin.getByText("Your account is linked").waitFor();
  await inspect(admin, "sso-account");

  const bo = await open({ ...BO, groups: ["/shop/support"] }, "/runs?status=failed");
  await heading(bo, "Sign in");
  await inspect(bo, "sso-sign-in");
  await press(bo, "Use single sign-on");
  await bo.getByText("bo@example.com has no access to Belfry.").waitFor();
  await inspect(bo, "sso-no-access");

  await admin.goto("/settings/members");
  await press(admin, "Add a group");
  await admin.getByRole("dialog").getByLabel("Name").fill("/shop/support");
  await admin.getByRole("radio", { name: "Operator" }).check();
  await press(admin, "Save");
  await admin.getByRole("table", { name: "Groups" }).getByText("Operator").waitFor();

  await bo.goto("/runs?status=failed");
  await press(bo, "Use single sign-on");
  await heading(bo, "Runs");
  expect(bo.url()).toBe(`${app.url}/runs?status=failed`);
  await admin.reload();
  await admin.getByText("From /shop/support").waitFor();
  await inspect(admin, "sso-members");
  await admin.setViewportSize(PHONE);
  await inspect(admin, "sso-members-phone");
  await admin.close();

  await app.skip("1d");
  await bo.getByRole("link", { name: "Events" }).click();
  const again = bo.getByRole("link", { name: "Use single sign-on, in a new tab" });
  await again.waitFor();
  await inspect(bo, "sso-sign-in-again");
  const [tab] = await Promise.all([bo.context().waitForEvent("page"), again.click()]);
  await heading(tab, "Automations");
  await bo.evaluate(() => window.dispatchEvent(new Event("visibilitychange")));
  await again.waitFor({ state: "detached" });
  await bo.close();

  await tab.goto("/sso?error=server_error");
  await heading(tab, "Single sign-on did not work");
  provider.signsIn(BO);
  await tab.goto("/sso");
  await tab.getByText("has no access to Belfry.").waitFor();
  expect((await app.api.listMembers()).data).toMatchObject([{ email: "admin@example.com" }]);
});

test("without passwords, an invitation makes an account, and an older one is linked by its password", async () => {
  const { app, open } = await startWithProvider({ arePasswordsOff: true });
  const admin = await open({ sub: "1", email: "ada@example.com" }, app.server.setupUrl);
  await heading(admin, "Create the first admin");
  await inspect(admin, "sso-setup");
  await admin.getByLabel("Your name").fill("Ada");
  await admin.getByLabel("Email").fill("ada@example.com");
  await admin.getByLabel("Password", { exact: true }).fill(PASSWORD);
  await press(admin, "Create admin");
  await press(admin, "Account");
  await admin.getByRole("menuitem", { name: "Sign out" }).click();
  await heading(admin, "Sign in");
  expect(await admin.getByLabel("Password").count()).toBe(0);
  await press(admin, "Use single sign-on");
  await admin.getByLabel("Password in Belfry").fill("a wrong one");
  await press(admin, "Link and sign in");
  await admin.getByText("This is not the password").waitFor();
  await inspect(admin, "sso-link");
  await admin.getByLabel("Password in Belfry").fill(PASSWORD);
  await press(admin, "Link and sign in");
  await heading(admin, "Automations");

  const { url } = await app.api.invite({ email: BO.email, role: "editor" });
  const bo = await open(BO, `/invite${new URL(url).hash}`);
  await bo.getByRole("button", { name: "Use single sign-on" }).waitFor();
  await inspect(bo, "sso-invitation");
  await press(bo, "Use single sign-on");
  await heading(bo, "Automations");
  expect((await app.api.listMembers()).data[0]).toMatchObject({ name: "Bo", role: "editor", group: null });
});
