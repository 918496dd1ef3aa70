import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { belfry, serve } from "../support/cli.ts";
import { scratchFolder } from "../support/folder.ts";
import { startMailServer, startTokenExchange } from "../support/sending.ts";

const REMINDER = `
name: reminder
trigger: { type: manual }
steps:
  - { id: mail, type: email, connection: mail, to: "{{ vars.desk }}", subject: Your code, text: "Code: {{ secrets.CODE }}." }
`;

async function start(cwd, args = [], env = {}) {
  const server = await serve(["--log-level", "debug", ...args], { cwd, env });
  onTestFinished(() => server.stop());
  return server;
}

test("a secret, a variable and a connection are set, used and listed", async () => {
  const cwd = scratchFolder();
  const mail = await startMailServer();
  const server = await start(cwd, ["--allow-host", mail.host]);
  const said = [];
  const run = async (args, input?) => {
    const { status, stdout, stderr } = await belfry(args, { cwd, input });
    said.push(stdout, stderr);
    expect(status, stderr).toBe(0);
    return stdout;
  };
  writeFileSync(join(cwd, "reminder.yaml"), REMINDER);
  writeFileSync(join(cwd, "desk.txt"), "desk@example.com\n");
  await Promise.all([
    run(["secrets", "set", "CODE"], "open-sesame\n"),
    run(["vars", "set", "desk", "--file", "desk.txt"]),
    run(["connections", "set", "mail", "-"], `{ type: smtp, url: "${mail.url}", from: a@example.com }`),
  ]);
  await run(["publish", "reminder.yaml"]);
  const { id } = JSON.parse(await run(["start", "reminder", "--json"]));
  await expect.poll(() => run(["runs", "show", id]), { timeout: 20_000 }).toMatch(/attempt 1 was accepted/);
  expect(mail.messages).toMatchObject([
    { to: ["desk@example.com"], raw: expect.stringContaining("Code: open-sesame.") },
  ]);

  const [secrets, vars, connections, preview, tried] = await Promise.all([
    run(["secrets", "list"]),
    run(["vars", "list"]),
    run(["connections", "list"]),
    run(["preview", "reminder.yaml", "--var", "desk=b@example.com"]),
    run(["connections", "test", "mail", "c@example.com"]),
  ]);
  expect(secrets).toContain("CODE");
  expect(vars).toMatch(/desk +desk@example.com/);
  expect(connections).toContain(mail.url);
  expect(preview).toMatch(
    /would send an email through mail\s+to: b@example.com\s+subject: Your code\s+Code: \*\*\*CODE\*\*\*\./,
  );
  expect([tried, mail.messages[1].to]).toEqual([expect.stringContaining("Sent a test"), ["c@example.com"]]);
  expect(await belfry(["secrets", "delete", "CODE"], { cwd })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('"reminder"'),
  });
  expect(JSON.stringify([said, await server.stop()])).not.toContain("sesame");
}, 60_000);

test("a wrong or missing secret key is named in one line and changes nothing, until it is given up", async () => {
  const cwd = scratchFolder();
  const keyFile = join(cwd, ".belfry", "secret-key");
  const secretNames = async ({ url, key }) => {
    const answer = await fetch(`${url}/v1/secrets`, { headers: { authorization: `Bearer ${key}` } });
    return (await answer.json()).data.map(({ name }) => name);
  };
  const first = await start(cwd);
  await belfry(["secrets", "set", "CODE", "open-sesame"], { cwd });
  await first.stop();
  const key = readFileSync(keyFile, "utf8");
  expect(statSync(keyFile).mode & 0o777).toBe(0o600);
  rmSync(keyFile);

  for (const wrong of ["", "short", "x".repeat(32)]) {
    await expect(start(cwd, [], { BELFRY_SECRET_KEY: wrong })).rejects.toThrow(
      /exited with 1: .*BELFRY_SECRET_KEY.*\n$/,
    );
  }
  expect(() => statSync(keyFile)).toThrow();
  const second = await start(cwd, ["--forget-secrets"], { BELFRY_SECRET_KEY: key });
  expect(await secretNames(second)).toEqual(["CODE"]);
  await second.stop();
  const third = await start(cwd, ["--forget-secrets"]);
  expect(await secretNames(third)).toEqual([]);
  expect((await belfry(["audit", "--limit", "1"], { cwd })).stdout).toMatch(/secret\.deleted +CODE/);
}, 60_000);

test("the key in the data directory is changed for one in a variable", async () => {
  const cwd = scratchFolder();
  const first = await start(cwd);
  await belfry(["secrets", "set", "CODE", "open-sesame"], { cwd });
  await first.stop();
  const old = readFileSync(join(cwd, ".belfry", "secret-key"), "utf8");
  await expect(start(cwd, [], { BELFRY_OLD_SECRET_KEY: old })).rejects.toThrow("is the same as BELFRY_OLD_SECRET_KEY");
  const renewed = { BELFRY_SECRET_KEY: "n".repeat(32) };
  const second = await start(cwd, [], { ...renewed, BELFRY_OLD_SECRET_KEY: old });
  const { stdout } = await belfry(["secrets", "rekey", "--json"], { cwd });
  expect(JSON.parse(stdout)).toEqual({ done: true, reencrypted: 1, unreadable: 0 });
  await second.stop();
  await expect(start(cwd)).rejects.toThrow(
    /changed with "belfry secrets rekey", but .*secret-key does not hold the new key\. Set BELFRY_SECRET_KEY to the new key/,
  );
  await expect(start(cwd, [], { BELFRY_SECRET_KEY: old })).rejects.toThrow("and BELFRY_SECRET_KEY is not the new key");
  expect((await (await start(cwd, [], renewed)).stop()).status).toBe(0);
}, 60_000);

test("a run is shown with its redirects and unknown outcomes, and without its token", async () => {
  const cwd = scratchFolder();
  const { host, url, token, steps, requests } = await startTokenExchange();
  await start(cwd, ["--allow-host", host]);
  const run = async (...args) => (await belfry(args, { cwd })).stdout;
  writeFileSync(join(cwd, "job.json"), JSON.stringify({ name: "job", trigger: { type: "manual" }, steps }));
  await run("publish", "job.json");
  const { id } = JSON.parse(await run("start", "job", "--json"));
  await expect.poll(() => run("runs", "show", id), { timeout: 20_000 }).toContain("Refused Bearer ***");
  const views = await Promise.all([run("runs", "show", id), run("runs", "list", "--json"), run("runs", "export")]);
  expect(views[0]).toContain(`attempt 1 was redirected (301) to POST ${url}/orders/?t=***`);
  expect(views[0]).toContain("attempt 1 failed, but may have taken effect");
  for (const view of views) expect([view.includes("Refused Bearer ***"), view.includes(token)]).toEqual([true, false]);
  expect(requests.at(-1).headers.authorization).toBe(`Bearer ${token}`);
});
