import { createHash } from "node:crypto";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runOrStop } from "./console.js";

/**
 * @typedef {object} Step
 * @property {string} name
 * @property {string[]} inputs Files and directories. A change in any of them calls for a new build.
 * @property {string} output A directory. It is emptied first, so nothing of a deleted source file stays.
 * @property {string[]} command Arguments to Node.
 * @property {string[]} executables
 */

/**
 * In order. A step whose output lies inside another's comes after it, and is then built again with it.
 * @type {Step[]}
 */
const STEPS = [
  {
    name: "the server",
    inputs: ["src", "tsconfig.json", "package.json", "package-lock.json"],
    output: "dist",
    // Checking types takes most of the compiler's time, and is the job of `npm run typecheck`.
    command: ["node_modules/typescript/bin/tsc", "--noCheck"],
    executables: [],
  },
  {
    name: "the command line",
    inputs: ["scripts/cli.config.js"],
    output: "dist/cli",
    command: ["node_modules/vite/bin/vite.js", "build", "--config", "scripts/cli.config.js", "--logLevel", "warn"],
    executables: ["dist/cli/main.js"],
  },
  {
    name: "the client's types",
    inputs: ["src/sdk"],
    output: "dist/types",
    command: ["node_modules/typescript/bin/tsc", "--project", "src/sdk"],
    executables: [],
  },
  {
    name: "the web app",
    inputs: ["web", "examples"],
    output: "dist/web",
    command: ["node_modules/vite/bin/vite.js", "build", "web", "--logLevel", "warn"],
    executables: [],
  },
];

const STAMP = ".built-from";

/** @param {boolean} isForced */
export function buildIfNeeded(isForced) {
  for (const step of STEPS) {
    const { name, inputs, output, command, executables } = step;
    const current = fingerprint(inputs);
    if (isBuiltFrom(current, step) && !isForced) continue;
    console.error(`Building ${name} into ${output}.`);
    rmSync(output, { recursive: true, force: true });
    runOrStop([process.execPath, ...command], `Building ${name} failed; the reason is above.`);
    for (const file of executables) chmodSync(file, 0o755);
    // Written last, so an interrupted build is not taken for a whole one.
    writeFileSync(join(output, STAMP), current);
  }
}

export function isBuilt() {
  return STEPS.every((step) => isBuiltFrom(fingerprint(step.inputs), step));
}

/**
 * @param {string} current
 * @param {Step} step
 */
function isBuiltFrom(current, { output, executables }) {
  const stamp = join(output, STAMP);
  return [stamp, ...executables].every(existsSync) && readFileSync(stamp, "utf8") === current;
}

/**
 * Goes by content, since file times miss a deleted file and change with every copy or checkout.
 * @param {string[]} inputs
 */
function fingerprint(inputs) {
  const hash = createHash("sha256");
  for (const file of inputs.flatMap(sourceFiles)) hash.update(`${file}\0`).update(readFileSync(file));
  return hash.digest("hex");
}

/**
 * @param {string} path
 * @returns {string[]}
 */
function sourceFiles(path) {
  if (!statSync(path).isDirectory()) return [path];
  // Hidden files are editors' swap and lock files, which the compiler skips too. Vite keeps caches in node_modules.
  const names = readdirSync(path).filter((name) => !/^\.|^node_modules$|\.test\.tsx?$/.test(name));
  return names.sort().flatMap((name) => sourceFiles(join(path, name)));
}
