// What there is to install from, and the surroundings of a user who has no checkout.
import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";

export const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));
export const SCRATCH = mkdtempSync(join(tmpdir(), "belfry-package-"));

export const env = {
  // The developer's own settings must not aim a test at a real server.
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("BELFRY_"))),
  // `npm run` puts the checkout's tools on the path, where they could hide one that the package lacks.
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.endsWith(join("node_modules", ".bin")))
    .join(delimiter),
  npm_config_better_sqlite3_local_prebuilds: SCRATCH,
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
  npm_config_loglevel: "error",
};

/** Gives standard output, or throws with all that the program said. */
export async function run(cwd, program, ...args) {
  try {
    return (await promisify(execFile)(program, args, { cwd, env, timeout: 900_000 })).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

/**
 * better-sqlite3's install script takes a prebuilt binary from a local folder before it downloads or compiles one.
 * Offering it the checkout's saves up to three compilations. For any other version the name does not match.
 */
export async function lendSqliteBinary() {
  const folder = join(CHECKOUT, "node_modules/better-sqlite3");
  const { version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const name = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}`;
  await run(folder, "tar", "-czf", join(SCRATCH, `${name}.tar.gz`), "build/Release/better_sqlite3.node");
}

export async function packTarball() {
  const [{ filename }] = JSON.parse(await run(CHECKOUT, "npm", "pack", "--json", "--pack-destination", SCRATCH));
  return join(SCRATCH, filename);
}

/** A repository of its own, so that changes not yet committed are tested too. */
export async function snapshotInGit() {
  const repository = join(SCRATCH, "belfry.git");
  await run(SCRATCH, "git", "init", "--bare", repository);
  const settings = ["user.name=test", "user.email=test@example.com", "commit.gpgsign=false"].flatMap((s) => ["-c", s]);
  const git = (...args) => run(CHECKOUT, "git", ...settings, "--git-dir", repository, "--work-tree", ".", ...args);
  await git("add", "--all");
  await git("commit", "--no-verify", "--message", "Snapshot");
  return `git+${pathToFileURL(repository)}`;
}

export function removeScratch() {
  rmSync(SCRATCH, { recursive: true, force: true });
}
