// Bundles the command line and the server, since finding and loading hundreds of small modules takes most of a start.
import { resolve } from "node:path";
import { defineConfig } from "vite";

/** These decide times and values, and the threads and the client must get the same from their installed copies. */
const RULES = ["moment-timezone", "date-holidays", "@marcbachmann/cel-js"];
/** Operators update these for security, or they look for files of their own. */
const DRIVERS = [
  "better-sqlite3",
  "pg",
  "fastify",
  "@fastify/busboy",
  "@fastify/static",
  "@fastify/swagger",
  "undici",
  "nodemailer",
  "oauth4webapi",
  "pino",
  "prom-client",
];

/**
 * Each file that a command loads costs it a millisecond or two, so these modules take their imports into one file.
 * A shared import goes to the first group, so a command that needs no zones or YAML does not load them.
 */
const GROUPS = Object.entries({
  program: ["program", "report-failure", "serve-settings", "call-server", "display/table", "../contract/words"],
  times: ["display/times"],
  files: ["source-file"],
  offline: ["commands/check", "commands/next"],
}).map(([name, modules]) => ({
  name,
  test: (/** @type {string} */ id) => modules.some((module) => resolve(id) === resolve(`src/cli/${module}.ts`)),
}));

export default defineConfig({
  resolve: { alias: { re2js: resolve("src/cli/re2-on-demand.ts") } },
  json: { stringify: true, namedExports: false },
  ssr: { noExternal: true, external: [...RULES, ...DRIVERS] },
  build: {
    ssr: "src/cli/main.ts",
    outDir: "dist/cli",
    target: "node20",
    license: { fileName: "LICENSES.md" },
    rolldownOptions: {
      output: {
        codeSplitting: { groups: GROUPS },
        // The names of functions stay, for the stack of a fault.
        minify: { compress: false, mangle: { keepNames: true } },
        comments: false,
        // Beside main.js, so that paths from `import.meta.url` hold.
        chunkFileNames: "[name]-[hash].js",
      },
    },
  },
});
