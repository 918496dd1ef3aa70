import { expect, test } from "vitest";
import { createClient } from "../../src/client/client.ts";
import { manual, NOTE } from "../support/rig.ts";
import { inspect, PASSWORD, startApp } from "./support/app.ts";

const button = (page, name) => page.getByRole("button", { name, exact: true });
const heading = (page, name) => page.getByRole("heading", { name, exact: true });
const field = (page, label) => page.getByLabel(label, { exact: true });

test("the printed link creates the first admin, once, who can then sign out and in", async () => {
  const app = await startApp();
  const page = await app.visitor({ expectedFailures: [401, 404, 410, 422] });
  await page.goto("/");
  await heading(page, "This server has no admin yet").waitFor();

  await page.goto(app.server.setupUrl);
  await field(page, "Your name").fill("Ada Lovelace");
  await field(page, "Email").fill("ada@example.com");
  await field(page, "Password").fill("short");
  await button(page, "Create admin").click();
  await page.getByText("Choose a password of 10 to 128 characters.").waitFor();
  await inspect(page, "setup");
  await field(page, "Password").fill(PASSWORD);
  await button(page, "Create admin").click();
  await page.getByText("No automations yet").waitFor();
  expect(await page.title()).toBe("Automations · Belfry");
  await inspect(page, "automations-empty");

  await button(page, "Account").click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await heading(page, "Sign in").waitFor();
  await page.goto(app.server.setupUrl);
  await heading(page, "This link does not work").waitFor();
  await inspect(page, "link-used");

  await page.goto("/runs?status=failed");
  await field(page, "Email").fill("ada@example.com");
  await field(page, "Password").fill("not the password");
  await button(page, "Sign in").click();
  await page.getByRole("alert").waitFor();
  await inspect(page, "sign-in");
  await field(page, "Password").fill(PASSWORD);
  await button(page, "Sign in").click();
  await page.getByText("No run matches").waitFor();
  expect(page.url()).toBe(`${app.url}/runs?status=failed`);
  // Another name for the same server stands in for another site.
  await page.goto(`/sign-in?next=${app.url.replace("127.0.0.1", "localhost")}/runs`);
  await page.waitForURL("/automations");
});

test("an admin makes and revokes a key, and the audit log tells of it", async () => {
  const app = await startApp();
  const page = await app.signIn("admin", "/settings/keys");
  await button(page, "New key").click();
  await field(page, "Name").fill("<b>deploy</b>");
  await page.getByRole("radio", { name: "Editor" }).check();
  await field(page, "End date").fill("2099-07-01");
  await inspect(page, "key-new");
  await button(page, "Create key").click();
  const client = createClient({ url: app.nodeUrl, apiKey: await field(page, "Your new key").inputValue() });
  await client.publishAll({ automations: [manual([NOTE])] });
  await inspect(page, "key-shown");
  await button(page, "Done").click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await page.reload();
  await page.getByRole("row", { name: /deploy.*2099/ }).waitFor();
  expect((await app.api.listKeys()).data).toMatchObject([
    { expires_at: "2099-06-30T22:00:00.000Z", last_used_at: expect.any(String) },
  ]);
  await inspect(page, "keys");

  await button(page, "Revoke the key <b>deploy</b>").click();
  await button(page, "Revoke").click();
  await page.getByText("No keys yet").waitFor();
  await expect(client.listRuns()).rejects.toMatchObject({ failure: { status: 401 } });

  await page.getByRole("link", { name: "Audit log" }).click();
  await page.getByRole("row", { name: /Key revoked.*admin@example.com/ }).waitFor();
  await page.getByRole("row", { name: /Automation published.*<b>deploy<\/b>/ }).waitFor();
  await inspect(page, "audit");
});

test("someone joins by invitation as a viewer, and is told what that role may not do", async () => {
  const app = await startApp();
  await app.publish(manual([NOTE]));
  const admin = await app.signIn("admin", "/settings/members", { expectedFailures: [409] });
  await button(admin, "Invite someone").click();
  await field(admin, "Email").fill("grace@example.com");
  await button(admin, "Create link").click();
  const link = await field(admin, "Invitation link").inputValue();
  await button(admin, "Done").click();
  await admin.getByRole("row", { name: /grace@example.com.*Viewer/ }).waitFor();
  await field(admin, "Role of admin@example.com").selectOption("viewer");
  await button(admin, "Change role").click();
  await admin.getByText("is the last admin").waitFor();
  await button(admin, "Go back").click();
  await inspect(admin, "members");

  const page = await app.visitor();
  await page.goto(link);
  await field(page, "Your name").fill("Grace");
  await field(page, "Password").fill(PASSWORD);
  await inspect(page, "invitation");
  await button(page, "Join").click();
  await heading(page, "Automations").waitFor();
  await page.goto("/automations/job/runs");
  await button(page, "Pause").focus();
  await page.getByRole("tooltip", { name: /The viewer role may not pause/ }).waitFor();
  await page.keyboard.press("Enter");
  await page.goto("/settings/keys");
  await page.getByText("Only admins can see this").waitFor();
  expect((await app.api.getAutomation("job")).state).toBe("active");

  await admin.reload();
  await button(admin, "Remove grace@example.com").click();
  await button(admin, "Remove").click();
  await expect.poll(async () => (await app.api.listMembers()).data.length).toBe(1);
  await page.reload();
  await page.getByRole("heading", { name: /No workspace|Sign in/ }).waitFor();
});

test("a password is reset by link, and changed in the settings", async () => {
  const app = await startApp();
  const page = await app.signIn("viewer", "/runs");
  await page.goto((await app.api.createResetLink({ email: "viewer@example.com" })).url);
  await field(page, "New password").fill("the second password");
  await inspect(page, "reset");
  await button(page, "Set password").click();
  await heading(page, "Automations").waitFor();
  await page.goto("/settings/account");
  await field(page, "Current password").fill("the second password");
  await field(page, "New password").fill("the third password");
  await inspect(page, "account");
  await button(page, "Change password").click();
  await page.getByText("Your password is changed.").waitFor();
  expect(await field(page, "New password").inputValue()).toBe("");
});

test("each tab keeps to its own workspace", async () => {
  const app = await startApp();
  await app.publish(manual([NOTE]));
  const page = await app.signIn("admin", "/settings");
  await field(page, "Workspace name").fill("Clinic");
  await button(page, "Rename").click();
  await button(page, "Workspace: Clinic").click();
  await inspect(page, "workspace");
  const other = await page.context().newPage();
  await other.goto("/automations");
  await other.getByRole("link", { name: "job" }).waitFor();

  await page.getByRole("menuitem", { name: "New workspace" }).click();
  await page.getByRole("dialog").getByLabel("Name").fill("Shop");
  await button(page, "Create workspace").click();
  await page.getByText("No automations yet").waitFor();
  await other.reload();
  await other.getByRole("link", { name: "job" }).waitFor();
  await button(page, "Workspace: Shop").click();
  await page.getByRole("menuitem", { name: "Clinic" }).click();
  await page.getByRole("link", { name: "job" }).waitFor();
});

test("work in progress outlasts an ended sign-in and a lost connection", async () => {
  const app = await startApp();
  const page = await app.signIn("editor", "/automations", {
    expectedFailures: [401, 503, "ERR_CONNECTION_REFUSED", "ERR_CONNECTION_RESET", "ERR_EMPTY_RESPONSE"],
  });
  await button(page, "New automation").click();
  await field(page, "Title").fill("Half done");

  await page.context().clearCookies();
  const again = page.getByRole("dialog", { name: "Sign in again" });
  await field(again, "Password").fill(PASSWORD);
  await inspect(page, "sign-in-again");
  await button(again, "Sign in").click();
  await again.waitFor({ state: "detached" });

  await app.stop();
  await button(page, "Create").click();
  await page.getByText("The connection is lost.").waitFor();
  // Until then the page tries again by itself, and could succeed.
  await page.getByText("may or may not have gone through").waitFor();
  await inspect(page, "connection-lost");
  await app.start();
  await page.getByText("The connection is lost.").waitFor({ state: "detached" });
  await button(page, "Create").click();
  await heading(page, "Half done").waitFor();
});

test("a link to a run in another of one's workspaces leads there", async () => {
  const app = await startApp();
  await app.publish(manual([NOTE]));
  const { id } = await app.api.startRun("job");
  const page = await app.signIn("admin", "/settings", { expectedFailures: [404] });
  await button(page, "Workspace: Main").click();
  await page.getByRole("menuitem", { name: "New workspace" }).click();
  await page.getByRole("dialog").getByLabel("Name").fill("Shop");
  await button(page, "Create workspace").click();
  await page.getByText("No automations yet").waitFor();

  await page.goto(`/runs/${id}`);
  await page.getByText("You are in Shop, and it is in Main.").waitFor();
  await inspect(page, "run-elsewhere");
  await page.getByRole("link", { name: "Open it in Main" }).click();
  await page.getByRole("heading", { name: `Run ${id.slice(-6)}` }).waitFor();
  await button(page, "Workspace: Main").waitFor();
});
