import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  build: {
    outDir: "../dist/web",
    emptyOutDir: true,
    // The first with light-dark(). For older ones it would be rewritten to something that ignores the theme switch.
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    // The content security policy takes fonts from the server only, not from data: URLs.
    assetsInlineLimit: 0,
    // The zone rules alone are most of a megabyte, and compress to a twentieth of that.
    chunkSizeWarningLimit: 1200,
    rolldownOptions: {
      // Otherwise each component or icon that two pages share is a request of its own.
      output: {
        codeSplitting: { groups: [{ name: "ui", test: /node_modules.@(mantine|tabler|tanstack)/, minShareCount: 2 }] },
      },
      // Libraries mark files for server rendering and for React's compiler, neither of which is used here.
      onLog(level, log, report): void {
        if (log.code !== "MODULE_LEVEL_DIRECTIVE") report(level, log);
      },
    },
    reportCompressedSize: false,
  },
});
