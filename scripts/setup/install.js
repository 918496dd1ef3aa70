import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { runOrStop, stop } from "./console.js";

/** A variable by which `prepare` knows that it runs within this install. */
export const IS_SETTING_UP = "BELFRY_IS_SETTING_UP";

export function installIfNeeded() {
  const lack = findLack();
  if (lack === undefined) return;
  console.error(`Installing dependencies, because ${lack}. Compiling better-sqlite3 can take two minutes.`);
  // The build needs the development dependencies, which npm leaves out under NODE_ENV=production.
  runOrStop(
    [...npmCommand(), "ci", "--include=dev", "--include=optional", "--no-audit", "--no-fund"],
    "The install failed; npm's reason is above. Compiling better-sqlite3 needs Python, make and a C++ compiler.",
    { [IS_SETTING_UP]: "true" },
  );
  const left = findLack();
  if (left)
    stop(`The install ended, but ${left}. Check that npm may run install scripts: npm config get ignore-scripts`);
}

/** Looks at what is really there and keeps no record, so an install made by hand counts too. */
function findLack() {
  if (!existsSync("node_modules")) return "node_modules is missing";
  /** @type {Record<string, { version: string, optional?: boolean }>} */
  const locked = JSON.parse(readFileSync("package-lock.json", "utf8")).packages;
  for (const [path, { version, optional }] of Object.entries(locked)) {
    if (path === "") continue;
    const installed = installedVersion(path);
    // Most optional packages are for other platforms.
    if (installed === undefined ? !optional : installed !== version) return `${path} does not match package-lock.json`;
  }
  return sqliteLoads() ? undefined : `better-sqlite3 does not load on Node ${process.versions.node}`;
}

/**
 * @param {string} path
 * @returns {string | undefined}
 */
function installedVersion(path) {
  try {
    return JSON.parse(readFileSync(`${path}/package.json`, "utf8")).version;
  } catch {
    return undefined;
  }
}

/** In a process of its own, because an addon compiled for another Node can crash the one that loads it. */
function sqliteLoads() {
  const probe = 'new (require("better-sqlite3"))(":memory:").close()';
  return spawnSync(process.execPath, ["--eval", probe], { stdio: "ignore" }).status === 0;
}

/**
 * The npm that started this script, if one did: on Windows "npm" cannot be started without a shell.
 * @returns {[string, ...string[]]}
 */
function npmCommand() {
  const script = process.env.npm_execpath;
  return script?.endsWith("npm-cli.js") ? [process.execPath, script] : ["npm"];
}
