import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { createClient } from "../src/client/client.ts";
import { belfry, serve } from "./support/cli.ts";
import { scratchFolder } from "./support/folder.ts";
import { PASSWORD, tokenOf } from "./support/people.ts";

const lastLine = ({ stdout }) => stdout.trim().split("\n").at(-1);

async function start(cwd, args = [], env = {}) {
  const server = await serve(args, { cwd, env });
  onTestFinished(() => server.stop());
  return { server, access: createClient({ url: server.url }) };
}

it("prints the set-up link at each start until there is an admin", async () => {
  const cwd = scratchFolder();
  const proxied = await start(cwd, ["--public-url", "https://belfry.example.com/", "--trust-proxy", "10.0.0.0/8,::1"]);
  expect((await proxied.server.stop()).stdout).toMatch(/^ {2}https:\/\/belfry\.example\.com\/setup#[\w-]{43}$/m);

  const { server, access } = await start(cwd);
  const token = /\/setup#(\S+)/.exec(server.said.stdout)[1];
  const session = await access.setUp({ token, name: "Ada", email: "ada@example.com", password: PASSWORD });
  expect(session.workspace.role).toBe("admin");
  expect((await server.stop()).stderr).toBe("");
  expect((await (await start(cwd)).server.stop()).stdout).not.toContain("/setup");
});

it("manages keys, members and workspaces, and resets a password", async () => {
  const cwd = scratchFolder();
  const { access } = await start(cwd);
  const run = (...args) => belfry(args, { cwd });
  const runAs = (key, ...args) => belfry(args, { cwd, env: { BELFRY_API_KEY: key } });

  const token = tokenOf(lastLine(await run("invitations", "create", "bo@example.com", "--role", "viewer")));
  expect((await run("invitations", "list")).stdout).toMatch(/bo@example\.com +viewer/);
  await access.acceptInvitation({ token, name: "Bo", password: PASSWORD });
  await run("members", "set-role", "Bo@example.com", "editor");
  expect((await run("members", "list")).stdout).toMatch(/bo@example\.com +Bo +editor/);

  const otherKey = lastLine(await run("workspaces", "create", "Staging"));
  expect(await runAs(otherKey, "reset-password", "bo@example.com")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("the server's own key"),
  });
  const reset = tokenOf(lastLine(await run("reset-password", "bo@example.com")));
  await access.resetPassword({ token: reset, password: "another long one" });
  await run("members", "remove", "bo@example.com");
  expect((await access.signIn({ email: "bo@example.com", password: "another long one" })).workspaces).toEqual([]);

  const { id } = JSON.parse(
    (await run("keys", "create", "shop", "--role", "sender", "--expires-in", "2h", "--json")).stdout,
  );
  expect((await run("keys", "list")).stdout).toMatch(
    new RegExp(`${id} +shop +sender .* never +in (2 hours|1 hour 59)`),
  );
  await run("keys", "revoke", id);
  expect((await run("audit", "--limit", "1")).stdout).toMatch(/Server key \(key\) +key\.revoked +shop/);
});

it("sets up single sign-on by variables, and gives groups their roles", async () => {
  const cwd = scratchFolder();
  const oidc = {
    BELFRY_OIDC_ISSUER: "http://127.0.0.1/realms/staff",
    BELFRY_OIDC_CLIENT_ID: "belfry",
    BELFRY_OIDC_CLIENT_SECRET: "hunter2",
  };
  const refusals = [
    [{ BELFRY_OIDC_CLIENT_SECRET: "hunter2" }, "also needs BELFRY_OIDC_ISSUER and BELFRY_OIDC_CLIENT_ID"],
    [{ ...oidc, BELFRY_OIDC_ISSUER: "http://127.0.0.1/.well-known/openid-configuration" }, "Use the provider's issuer"],
    [{ BELFRY_PASSWORDS: "off" }, "Nobody could sign in"],
  ];
  for (const [env, reason] of refusals)
    expect(await belfry(["serve", "--port", "0"], { cwd, env })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(reason),
    });

  const { server, access } = await start(cwd, [], { ...oidc, BELFRY_PASSWORDS: "off" });
  expect(server.said.stdout).toContain(`must allow the redirect to ${server.url}/sso`);
  expect((await access.getSession()).sign_in).toEqual({ sso: true, password: false });
  await belfry(["groups", "set", "/it/admins", "admin"], { cwd });
  expect((await belfry(["groups", "list"], { cwd })).stdout).toMatch(/\/it\/admins +admin/);
  expect((await belfry(["groups", "delete", "/it/admins"], { cwd })).status).toBe(0);
});

it("starts only with an API key of 32 characters or more, from the variable or the file", async () => {
  const cwd = scratchFolder();
  const short = "hunter2".padEnd(31, "x");
  const refusal = async (env) => {
    const { status, stderr } = await belfry(["serve", "--port", "0", "--data-dir", "."], { cwd, env });
    expect([status, stderr.includes("hunter2")]).toEqual([1, false]);
    return stderr;
  };
  expect(await refusal({ BELFRY_API_KEY: short })).toMatch(/BELFRY_API_KEY.*32 characters.*openssl rand -base64 32/);
  writeFileSync(join(cwd, "api-key"), `${short}\n`);
  expect(await refusal({})).toMatch(/api-key has fewer than 32 characters\. Delete the file/);
  const { server } = await start(cwd, [], { BELFRY_API_KEY: `${short}x` });
  expect(await createClient({ url: server.url, apiKey: `${short}x` }).listKeys()).toMatchObject({
    data: [],
  });
});

it.each([
  ["--public-url", "https://example.com/belfry"],
  ["--public-url", "example.com"],
  ["--trust-proxy", "true"],
  ["--trust-proxy", "10.0.0.0/33"],
])("refuses %s %s by its flag", async (flag, value) => {
  const { status, stderr } = await belfry(["serve", "--port", "0", flag, value], { cwd: scratchFolder() });
  expect([status, stderr]).toEqual([1, expect.stringContaining(flag)]);
});
