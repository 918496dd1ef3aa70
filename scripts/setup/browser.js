// The browser for the tests in test/browser.
import { spawnSync } from "node:child_process";
import { accessSync, constants, existsSync, readFileSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { stop } from "./console.js";

const PROGRAMS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const HOW_TO_INSTALL =
  "Install Chromium or Chrome (on Debian: sudo apt-get install chromium), or set BELFRY_CHROMIUM to its path.";

/** @returns {string | undefined} */
export function findChromium() {
  const given = process.env.BELFRY_CHROMIUM;
  if (given) return isProgram(given) ? given : stop(`BELFRY_CHROMIUM is ${given}, which is no program.`);
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return PROGRAMS.flatMap((name) => folders.map((folder) => join(folder, name))).find(isProgram);
}

/** Says so if there is none, and stops if that is in CI, where a suite left out would pass unnoticed. */
export function canRunBrowserTests() {
  if (findChromium() !== undefined) return true;
  if (process.env.CI === "true") stop(`The browser tests (test/browser) cannot run. ${HOW_TO_INSTALL}`);
  console.error(`Leaving out the browser tests (test/browser). ${HOW_TO_INSTALL}`);
  return false;
}

export function installChromiumIfPossible() {
  if (findChromium() !== undefined || process.getuid?.() !== 0 || !isDebian()) return;
  console.error("Installing Debian's chromium package, because the browser tests need it and none was found.");
  for (const args of [["update"], ["install", "--yes", "--no-install-recommends", "chromium"]]) {
    const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
    spawnSync("apt-get", args, { env, stdio: ["ignore", process.stderr, process.stderr] });
  }
}

/** Not its derivatives: Ubuntu's package is only a pointer to a snap. */
function isDebian() {
  return existsSync("/etc/os-release") && /^ID=debian$/m.test(readFileSync("/etc/os-release", "utf8"));
}

/** @param {string} path */
function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
