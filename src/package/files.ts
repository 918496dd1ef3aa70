import { fileURLToPath } from "node:url";

/**
 * The place of a file that is shipped, from the package's root. Threads start from `dist` even when the sources run, since
 * they cannot load TypeScript. This file must stay as deep as the bundle's files are.
 */
export function packageFile(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}
