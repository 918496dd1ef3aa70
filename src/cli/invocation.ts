// How the user can run this program again. Only a global install puts `belfry` on the path.
import { realpathSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const MAIN = fileURLToPath(new URL("./main.js", import.meta.url));
const LOCAL_BIN = join("node_modules", ".bin");

/** What to type in another terminal, in this directory. */
export function invocation(): string {
  // npm adds its own folders to the path of this process only.
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => !folder.endsWith(LOCAL_BIN));
  if (folders.some((folder) => isThisProgram(join(folder, "belfry")))) return "belfry";
  // Anywhere else, npx would fetch whatever the registry has under that name.
  if (isThisProgram("dist/cli/main.js") || isThisProgram(join(LOCAL_BIN, "belfry"))) return "npx belfry";
  return `node ${shellWord(MAIN)}`;
}

export function shellWord(text: string): string {
  return /^[\w./:-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

function isThisProgram(path: string): boolean {
  try {
    return realpathSync(resolve(path)) === realpathSync(MAIN);
  } catch {
    return false;
  }
}
