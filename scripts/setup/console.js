// Set-up writes only to standard error, which leaves standard output to the command that follows it.
import { spawnSync } from "node:child_process";

/**
 * @param {string} message
 * @returns {never}
 */
export function stop(message) {
  console.error(message);
  process.exit(1);
}

/**
 * Runs a command where the user can watch it, and stops with `failure` if it fails.
 * @param {[string, ...string[]]} command
 * @param {string} failure
 * @param {Record<string, string>} [variables]
 */
export function runOrStop([program, ...args], failure, variables = {}) {
  const env = { ...process.env, ...variables };
  const { status, error } = spawnSync(program, args, { env, stdio: ["ignore", process.stderr, process.stderr] });
  if (error) console.error(error.message);
  if (status !== 0) stop(failure);
}
