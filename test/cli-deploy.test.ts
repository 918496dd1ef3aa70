import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { belfry, serve } from "./support/cli.ts";
import { scratchFolder } from "./support/folder.ts";

const job = (name) => `name: ${name}\ntrigger: { type: manual }\nsteps: [{ id: wait, type: delay, for: 1h }]\n`;

test("a folder is deployed, pruned and brought back", async () => {
  const cwd = scratchFolder();
  const server = await serve([], { cwd });
  onTestFinished(() => server.stop());
  const run = (line) => belfry(line.split(" "), { cwd });
  const deploy = (more = "") => run(`publish automations/ --owner acme/shop --prune${more}`);
  const write = (path, text) => writeFileSync(join(cwd, "automations", path), text);
  mkdirSync(join(cwd, "automations/billing"), { recursive: true });
  expect(await deploy()).toMatchObject({ status: 1, stderr: expect.stringContaining("holds no automation") });

  await run("init");
  write("billing/dunning.yml", job("dunning"));
  write("sample.json", '{"id":7}');
  expect(await deploy()).toMatchObject({
    stdout: expect.stringMatching(/Published dunning .*Published hello /s),
    stderr: "Left out, as no automations: automations/sample.json\n",
  });
  await run("start dunning");
  rmSync(join(cwd, "automations/billing"), { recursive: true });
  expect((await run("publish automations --prune")).stderr).toMatch(/--prune.*Name the owner/s);
  expect((await deploy(" --dry-run")).stdout).toContain(
    "Would retire dunning, whose file is gone. It has 1 active run",
  );
  expect(JSON.parse((await deploy(" --json")).stdout)).toMatchObject({
    retired: [{ name: "dunning" }],
    left_out: ["automations/sample.json"],
  });
  expect((await run("list")).stdout).toMatch(/dunning +acme\/shop +retired/);

  write("dunning.yaml", job("dunning"));
  expect((await deploy()).stdout).toContain("Brought back dunning at version 1.");
  expect((await run("publish automations/dunning.yaml --take-over")).stdout).toContain("It now has no owner.");
  const { stdout } = await deploy();
  expect(stdout).toContain("dunning is unchanged at version 1.\n  It now has the owner acme/shop.");
  expect(stdout.match(/owner/g)).toHaveLength(1);
  write("other.yaml", job("dunning"));
  expect(await run("check automations")).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/other\.yaml:1.*Two automations/s),
  });
});
