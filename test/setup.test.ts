// The real set-up script in a tiny project, with stand-ins for npm, the compiler and the bundler.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";

let root = "";
const at = (path) => join(root, path);

function write(path, content) {
  mkdirSync(dirname(at(path)), { recursive: true });
  writeFileSync(at(path), typeof content === "string" ? content : JSON.stringify(content));
}

function setUp(...flags) {
  const env = { ...process.env, npm_execpath: at("npm/npm-cli.js") };
  const { status, stdout, stderr } = spawnSync(process.execPath, [at("scripts/setup.js"), ...flags], { env });
  return { status, said: `${stdout}${stderr}` };
}

const installByHand = () => cpSync(at("packages"), at("node_modules"), { recursive: true });

beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), "belfry-setup-"));
  cpSync(new URL("../scripts", import.meta.url), at("scripts"), { recursive: true });
  write("package.json", { type: "module", engines: { node: ">=20.9" } });
  write("package-lock.json", {
    packages: {
      "": {},
      "node_modules/typescript": { version: "1.0.0" },
      "node_modules/other-platform": { version: "1.0.0", optional: true },
    },
  });
  write("tsconfig.json", {});
  write("src/cli/main.js", "first");
  write("src/extra.js", "");
  write("packages/better-sqlite3/index.js", "module.exports = class { close() {} };");
  write("packages/typescript/package.json", { version: "1.0.0" });
  write("src/sdk/index.js", "");
  write(
    "packages/typescript/bin/tsc",
    'require("fs").cpSync("src", process.argv.includes("--project") ? "dist/types" : "dist", { recursive: true });',
  );
  write("web/index.html", "page");
  write("examples/one.yaml", "");
  write("packages/vite/package.json", {});
  write(
    "packages/vite/bin/vite.js",
    'require("fs").cpSync(...(process.argv.includes("web") ? ["web", "dist/web"] : ["src/cli", "dist/cli"]), { recursive: true });',
  );
  write("npm/package.json", {});
  write(
    "npm/npm-cli.js",
    'console.log("npm", ...process.argv.slice(2)); require("fs").cpSync("packages", "node_modules", { recursive: true });',
  );
});

afterEach(() => rmSync(root, { recursive: true }));

test("a fresh clone is installed and built, and after that set-up is silent", () => {
  expect(setUp()).toEqual({ status: 0, said: expect.stringMatching(/two minutes.*npm ci --include=dev.*Building/s) });
  expect(statSync(at("dist/cli/main.js")).mode & 0o111).toBe(0o111);
  write("src/extra.test.ts", "");
  expect(setUp()).toEqual({ status: 0, said: "" });
  expect(setUp("--rebuild").said).toMatch(/^Building/);
});

test("an install made by hand is kept", () => {
  installByHand();
  expect(setUp()).toEqual({ status: 0, said: expect.stringMatching(/^Building/) });
});

test.each([
  ["typescript/package.json", { version: "0.9.0" }, "does not match package-lock.json"],
  ["better-sqlite3/index.js", "throw new Error();", "better-sqlite3 does not load"],
])("a wrong %s is installed again", (path, content, reason) => {
  installByHand();
  write(`node_modules/${path}`, content);
  expect(setUp()).toEqual({ status: 0, said: expect.stringContaining(reason) });
});

test("changed and deleted source files reach the build", () => {
  setUp();
  write("src/cli/main.js", "second");
  setUp();
  expect(readFileSync(at("dist/cli/main.js"), "utf8")).toBe("second");
  rmSync(at("src/extra.js"));
  setUp();
  expect(existsSync(at("dist/extra.js"))).toBe(false);
});

test("the web app is built again alone for its own files, and with the server for shared ones", () => {
  setUp();
  write("examples/two.yaml", "");
  expect(setUp().said).toBe("Building the web app into dist/web.\n");
  write("src/extra.js", "changed");
  expect(setUp().said).toMatch(/Building the server.*Building the web app/s);
  expect(readFileSync(at("dist/web/index.html"), "utf8")).toBe("page");
});

test("npm's prepare builds after a full install, and at no other time", () => {
  const prepare = (env) => {
    expect(spawnSync(process.execPath, ["scripts/prepare.js"], { cwd: root, env }).status).toBe(0);
    return existsSync(at("dist"));
  };
  expect(prepare({ npm_command: "ci" })).toBe(false);
  installByHand();
  expect(prepare({ npm_command: "ci", BELFRY_IS_SETTING_UP: "true" })).toBe(false);
  expect(prepare({ npm_command: "exec" })).toBe(false);
  expect(prepare({ npm_command: "install" })).toBe(true);
});

test("without a browser its tests are left out by name, except in CI", () => {
  const script = 'console.log((await import("./scripts/setup/browser.js")).canRunBrowserTests())';
  const ask = (env) =>
    spawnSync(process.execPath, ["--input-type=module", "--eval", script], { cwd: root, env, encoding: "utf8" });
  const advice = expect.stringMatching(/test\/browser.*apt-get install chromium.*BELFRY_CHROMIUM/);
  expect(ask({ PATH: root })).toMatchObject({ status: 0, stdout: "false\n", stderr: advice });
  expect(ask({ PATH: root, CI: "true" })).toMatchObject({ status: 1, stderr: advice });
  expect(ask({ BELFRY_CHROMIUM: root })).toMatchObject({ status: 1, stderr: expect.stringContaining("no program") });
  writeFileSync(at("chromium"), "", { mode: 0o755 });
  expect(ask({ PATH: root, CI: "true" })).toMatchObject({ status: 0, stdout: "true\n", stderr: "" });
});

test("a failed build is not taken for a finished one", () => {
  write("packages/typescript/bin/tsc", `${readFileSync(at("packages/typescript/bin/tsc"))} process.exit(2);`);
  const failure = { status: 1, said: expect.stringContaining("failed") };
  expect([setUp(), setUp()]).toEqual([failure, failure]);
});

test("a Node that is too old is refused in one line", () => {
  write("package.json", { type: "module", engines: { node: ">=100.1" } });
  expect(setUp()).toEqual({ status: 1, said: expect.stringMatching(/^Belfry needs Node 100\.1 or newer.*\n$/) });
});
