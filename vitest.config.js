import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["src/**/*.test.ts", "web/src/**/*.test.ts", "test/**/*.test.ts"],
    // A zone with a half-hour offset and its own clock changes shows any leak of the host's zone.
    env: { TZ: "Australia/Adelaide" },
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
