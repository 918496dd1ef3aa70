// Bundles the command line, since finding and loading hundreds of small modules takes most of a short command's time.
import { basename } from "node:path";
import { defineConfig } from "vite";

const SERVER = /^(\.\.\/)+server\//;

export default defineConfig({
  json: { stringify: true, namedExports: false },
  ssr: { noExternal: true, external: ["date-holidays"] },
  build: {
    ssr: "src/cli/main.ts",
    outDir: "dist/cli",
    target: "node20",
    license: { fileName: "LICENSES.md" },
    rolldownOptions: {
      // The server stays as the compiler wrote it.
      external: SERVER,
      makeAbsoluteExternalsRelative: false,
      output: {
        // Names stay, for the stack of a fault.
        minify: { compress: false, mangle: false },
        comments: false,
        // Beside main.js, so that paths from `import.meta.url` hold.
        chunkFileNames: "[name]-[hash].js",
        paths: (id) => (SERVER.test(id) ? `../server/${basename(id, ".ts")}.js` : id),
      },
    },
  },
});
