import { defineConfig } from "vitest/config";
import { canRunBrowserTests } from "./scripts/setup/browser.js";

export default defineConfig({
  test: {
    include: ["src/**/*.test.ts", "web/src/**/*.test.ts", "test/**/*.test.ts"],
    exclude: canRunBrowserTests() ? [] : ["test/browser/**"],
    // A zone with a half-hour offset and its own clock changes shows any leak of the host's zone.
    env: { TZ: "Australia/Adelaide" },
    // The built server is loaded as it is, without another pass through Vite.
    server: { deps: { external: [/\/dist\//] } },
    expect: { poll: { timeout: 20_000 } },
    testTimeout: 120_000,
    hookTimeout: 60_000,
  },
});
