import { execFile } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { CLI, serve } from "./support/cli.ts";
import { scratchFolder } from "./support/folder.ts";

const CLONE = join(CLI, "../../..");

async function greetingIn(cwd, PATH) {
  const server = await serve(["--data-dir", join(scratchFolder(), "it's $HOME")], { cwd, env: { PATH } });
  onTestFinished(() => server.stop());
  await expect.poll(() => server.said.stdout).toContain("runs list");
  return server.said.stdout;
}

function linkedIn(folder) {
  mkdirSync(folder, { recursive: true });
  symlinkSync(CLI, join(folder, "belfry"));
  return folder;
}

test("in a clone, the greeting names npx and says what the example needs", async () => {
  const npmPath = linkedIn(join(scratchFolder(), "node_modules/.bin"));
  const greeting = await greetingIn(CLONE, npmPath);
  expect(greeting).toContain("\n  npx belfry publish examples/every-minute.yaml ");
  expect(greeting).toContain("--allow-host 127.0.0.1:8080");
});

test("after a global install, the greeting names the bare command", async () => {
  expect(await greetingIn(scratchFolder(), linkedIn(scratchFolder()))).toContain("\n  belfry runs list ");
});

test("elsewhere, the greeting's command works as it is printed", async () => {
  const cwd = scratchFolder();
  const command = (await greetingIn(cwd, "")).split("\n").find((line) => line.includes("runs list"));
  const { stdout } = await promisify(execFile)("/bin/sh", ["-c", command], {
    cwd,
    env: { PATH: dirname(process.execPath) },
  });
  expect(stdout).toBe("There are no runs yet.\n");
});

test("no hint of the command line takes it that belfry is on the path", () => {
  const folder = join(CLONE, "src/cli");
  const sources = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".ts"));
  expect(sources).toContain("main.ts");
  expect(sources.filter((file) => /(: |")belfry [a-z]/.test(readFileSync(join(folder, file), "utf8")))).toEqual([]);
});
