// The browser for the tests in test/browser.
import { stop } from "./console.js";
import { findProgram, installFromDebian, isProgram, leaveOut } from "./programs.js";

/** Chromium without its own windows, which cost the whole browser seconds of work for each test. */
const HEADLESS_SHELL = "chromium-headless-shell";
const PROGRAMS = [HEADLESS_SHELL, "chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const HOW_TO_INSTALL =
  "Install Chromium or Chrome (on Debian: sudo apt-get install chromium), or set BELFRY_CHROMIUM to its path.";

/** @returns {string | undefined} */
export function findChromium() {
  const given = process.env.BELFRY_CHROMIUM;
  if (given) return isProgram(given) ? given : stop(`BELFRY_CHROMIUM is ${given}, which is no program.`);
  return findProgram(PROGRAMS);
}

export function canRunBrowserTests() {
  const isThere = findChromium() !== undefined;
  if (!isThere) leaveOut("browser tests (test/browser)", HOW_TO_INSTALL);
  return isThere;
}

export function installChromiumIfPossible() {
  if (findChromium() === undefined) installFromDebian(HEADLESS_SHELL, "browser tests");
}
