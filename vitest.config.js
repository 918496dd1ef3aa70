import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { canRunBrowserTests } from "./scripts/setup/browser.js";
import { isBuilt } from "./scripts/setup/build.js";
import { canRunPgBouncerTests, canRunPostgresTests } from "./scripts/setup/postgres.js";
import { builtModules } from "./test/support/built-modules.js";

/** With the defaults, a quarter of a worker's time goes to collecting garbage and to optimising code that hardly runs. */
const FRUGAL = [
  "--min-semi-space-size=64",
  "--max-semi-space-size=64",
  "--initial-old-space-size=500",
  "--liftoff-only",
  // Later versions refuse this flag.
  ...(process.versions.node.startsWith("20.") ? ["--interrupt-budget=400000"] : []),
];

const main = {
  name: "main",
  include: ["src/**/*.test.ts", "test/**/*.test.ts"],
  exclude: ["test/postgres/**", "test/browser/**"],
};

/** Some of these replace modules, which must not reach other files. */
const web = { name: "web", include: ["web/src/**/*.test.ts"], isolate: true };

const browser = canRunBrowserTests() && {
  name: "browser",
  include: ["test/browser/**/*.test.ts"],
  // The server and the browser's driver do too little here to repay optimising their code.
  execArgv: [...FRUGAL, "--no-opt"],
  // Every action has its own short limit. A long test on a busy machine is slow without being stuck.
  testTimeout: 360_000,
};

/** What the store, the engine and the API do on SQLite, they must do on PostgreSQL. */
const postgres = canRunPostgresTests() && {
  name: "postgres",
  include: ["test/{store,engine,api,postgres}/**/*.test.ts"],
  exclude: ["test/store/sqlite*", ...(canRunPgBouncerTests() ? [] : ["test/postgres/pgbouncer.test.ts"])],
  globalSetup: "test/support/postgres-setup.ts",
};

/** The main browser tests again, on two nodes behind a TLS proxy. With BELFRY_CLUSTER_TESTS=all, all of them. */
const cluster = browser &&
  postgres && {
    ...browser,
    name: "cluster",
    include: process.env.BELFRY_CLUSTER_TESTS === "all" ? browser.include : ["test/browser/{reminder,access}.test.ts"],
    globalSetup: postgres.globalSetup,
  };

export default defineConfig({
  // Elsewhere it matters more that a failure points to a line of the source.
  plugins: process.env.CI && isBuilt() ? [builtModules] : [],
  test: {
    projects: [main, web, browser, postgres, cluster].filter(Boolean).map((test) => ({ extends: true, test })),
    // Each test has its own server and database. Loading and warming up their code again takes seconds a file.
    isolate: false,
    execArgv: FRUGAL,
    // The default leaves a core to a runner that hardly needs it, and some tests wait for real processes.
    maxWorkers: Math.min(availableParallelism() + 1, 8),
    env: {
      // A zone with a half-hour offset and its own clock changes shows any leak of the host's zone.
      TZ: "Australia/Adelaide",
      // Tests reach only their own servers, and every process that they start would read these first.
      NODE_EXTRA_CA_CERTS: "",
    },
    // The built server is loaded as it is, without another pass through Vite.
    server: { deps: { external: [/\/dist\//] } },
    expect: { poll: { timeout: 20_000 } },
    testTimeout: 120_000,
    hookTimeout: 60_000,
  },
});
