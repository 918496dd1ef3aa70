// Finds and installs the programs that some tests need.
import { spawnSync } from "node:child_process";
import { accessSync, constants, existsSync, readFileSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { stop } from "./console.js";

/**
 * @param {string[]} names
 * @param {string[]} [moreFolders] Searched after PATH.
 * @returns {string | undefined}
 */
export function findProgram(names, moreFolders = []) {
  const folders = [...(process.env.PATH ?? "").split(delimiter).filter(Boolean), ...moreFolders];
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(isProgram);
}

/**
 * Stops in CI, where a suite left out would pass unnoticed.
 * @param {string} suite
 * @param {string} howToInstall
 */
export function leaveOut(suite, howToInstall) {
  if (process.env.CI === "true") stop(`The ${suite} cannot run. ${howToInstall}`);
  console.error(`Leaving out the ${suite}. ${howToInstall}`);
}

/**
 * Does nothing but as root on Debian. Not its derivatives: Ubuntu's chromium is only a pointer to a snap.
 * @param {string} name
 * @param {string} suite
 */
export function installFromDebian(name, suite) {
  const isDebian = existsSync("/etc/os-release") && /^ID=debian$/m.test(readFileSync("/etc/os-release", "utf8"));
  if (process.getuid?.() !== 0 || !isDebian) return;
  console.error(`Installing Debian's ${name} package, because the ${suite} need it and none was found.`);
  for (const args of [["update"], ["install", "--yes", "--no-install-recommends", name]]) {
    const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
    spawnSync("apt-get", args, { env, stdio: ["ignore", process.stderr, process.stderr] });
  }
}

/** @param {string} path */
export function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
