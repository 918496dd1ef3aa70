// Installs Belfry outside the checkout, from a tarball and from a git URL, and uses each install as a stranger would.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, describe, test } from "node:test";
import { CHECKOUT, env, lendSqliteBinary, packTarball, removeScratch, run, SCRATCH, snapshotInGit } from "./sources.js";

const WHAT_RUNS =
  /^(package\.json|README\.md|LICENSE|automation\.schema\.json|dist\/(web\/(assets\/)?[^/]+|types\/[\w-]+\.d\.ts|cli\/LICENSES\.md|.+\.js))$/;
const NEVER = /\.test\.|\.map$|\.tsx$|\/\./;
// Without --no, npx would run the registry's package of that name if the install had left no such command.
const NPX = ["--no", "--", "belfry"];
const DELAYED = `name: delayed
trigger: { type: manual }
steps:
  - { id: pause, type: delay, for: 1s }
  - { id: note, type: log, message: "Hello, {{ run.key }}." }
`;

async function serve(context, cwd) {
  // In a group of its own, since npx does not pass a signal on through every shell.
  const options = { cwd, env, detached: true, stdio: ["ignore", "pipe", "inherit"] };
  const server = spawn("npx", [...NPX, "serve", "--port", "0", "--log-level", "warn"], options);
  const closed = once(server, "close");
  context.after(async () => {
    if (server.exitCode === null) process.kill(-server.pid, "SIGTERM");
    await closed;
  });
  const [line] = await Promise.race([once(createInterface(server.stdout), "line"), closed]);
  assert.match(String(line), /^Belfry is listening on /);
  return line.split(" ").at(-1);
}

function holdsOnlyWhatRuns(folder) {
  const root = join(folder, "node_modules/belfry");
  const files = readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name).slice(root.length + 1))
    .filter((path) => !path.startsWith("node_modules/"));
  for (const path of ["automation.schema.json", "dist/sdk/index.js", "dist/types/index.d.ts"])
    assert.ok(files.includes(path), path);
  const strays = files.filter((path) => !WHAT_RUNS.test(path) || NEVER.test(path));
  assert.deepEqual(strays, []);
  const { devDependencies } = JSON.parse(readFileSync(join(CHECKOUT, "package.json"), "utf8"));
  const installed = Object.keys(devDependencies).filter((name) => existsSync(join(folder, "node_modules", name)));
  assert.deepEqual(installed, []);
}

async function servesTheWebApp(url) {
  const page = await (await fetch(url)).text();
  const assets = page.match(/\/assets\/[^"]+/g) ?? [];
  assert.match(assets.join("\n"), /\.js$/m, page);
  for (const asset of assets) assert.equal((await fetch(url + asset, { method: "HEAD" })).status, 200, asset);
}

async function finishesADelayedRun(folder) {
  const belfry = async (...args) => JSON.parse(await run(folder, "npx", ...NPX, ...args, "--json"));
  writeFileSync(join(folder, "delayed.yaml"), DELAYED);
  await belfry("publish", "delayed.yaml");
  let found = await belfry("start", "delayed", "--key", "Ada");
  while (found.finished_at === null) found = await belfry("runs", "show", found.id);
  assert.equal(found.status, "succeeded");
  assert.ok(Date.parse(found.finished_at) - Date.parse(found.accepted_at) >= 1000);
  assert.equal(found.steps[1].input.message, "Hello, Ada.");
}

/** With the examples of the client's page, which are aimed at this server and otherwise left as they are. */
async function compilesAndRunsPrograms(folder, url) {
  cpSync(new URL("program", import.meta.url), folder, { recursive: true });
  const examples = [...readFileSync(join(CHECKOUT, "docs/client.md"), "utf8").matchAll(/^```ts\n(.*?)^```/gms)];
  assert.equal(examples.length, 2);
  for (const [index, [, code]] of examples.entries())
    writeFileSync(join(folder, `example-${index}.mts`), code.replace("http://127.0.0.1:4747", url));

  const tools = join(CHECKOUT, "node_modules");
  await run(folder, process.execPath, join(tools, "typescript/bin/tsc"), "--typeRoots", join(tools, "@types"));
  const key = readFileSync(join(folder, ".belfry/api-key"), "utf8").trim();
  writeFileSync(join(folder, "server.env"), `BELFRY_URL=${url}\nBELFRY_API_KEY=${key}\n`);
  const node = (file) => run(folder, process.execPath, "--env-file=server.env", file);
  assert.equal(await node("main.mjs"), "order-17 succeeded\n");
  assert.equal(await node("example-0.mjs"), "succeeded\n");
  await node("example-1.mjs");
}

describe(`Belfry installed on Node ${process.versions.node}`, { concurrency: true }, () => {
  before(lendSqliteBinary);
  after(removeScratch);

  for (const [name, makeSource] of Object.entries({ tarball: packTarball, "git URL": snapshotInGit })) {
    test(`from a ${name}`, { timeout: 900_000 }, async (context) => {
      const folder = join(SCRATCH, `from a ${name}`);
      mkdirSync(folder);
      // Without it, npm would install into whichever folder above has a package.json or node_modules.
      writeFileSync(join(folder, "package.json"), "{}");
      await run(folder, "npm", "install", await makeSource());
      const url = await serve(context, folder);
      await context.test("holds only what runs", () => holdsOnlyWhatRuns(folder));
      await context.test("serves the web app", () => servesTheWebApp(url));
      await context.test("finishes a delayed run", { timeout: 120_000 }, () => finishesADelayedRun(folder));
      // Both hold the same build, and the install from git takes longer as it is.
      if (name !== "tarball") return;
      await context.test("compiles and runs programs", () => compilesAndRunsPrograms(folder, url));
    });
  }
});
