// Vitest transforms each source file that it loads, and reaches every imported name through a getter. Node runs the
// compiler's output without either.
import { existsSync } from "node:fs";
import { dirname, relative, resolve, sep } from "node:path";

/** A Vite plugin that answers an import from src with the same module in dist. */
export const builtModules = {
  name: "built-modules",
  enforce: "pre",
  resolveId(id, importer) {
    if (importer === undefined || !id.startsWith(".") || !id.endsWith(".ts")) return undefined;
    const [root, folder, ...rest] = relative(".", resolve(dirname(importer), id)).split(sep);
    // The command line is bundled, and so has no file for each module.
    if (root !== "src" || folder === "cli") return undefined;
    const built = resolve("dist", folder, ...rest).replace(/\.ts$/, ".js");
    return existsSync(built) ? built : undefined;
  },
};
