import { existsSync } from "node:fs";
import { constants } from "node:os";
import { resolve } from "node:path";
import { setFlagsFromString } from "node:v8";
import { SSO_PATH } from "../../contract/single-sign-on.ts";
import { DEFAULT_DATA_DIR } from "../../server/data-files.ts";
import type { RunningServer } from "../../server/server.ts";
import type { ServerSettings } from "../../server/settings.ts";
import { table } from "../display/table.ts";
import { Failure } from "../failure.ts";
import { invocation, shellWord } from "../invocation.ts";
import { failingAs } from "../local-data.ts";
import { type Line, print, styled } from "../output.ts";
import { readServeSettings, type ServeFlags } from "../serve-settings.ts";

const EXAMPLE = "examples/every-minute.yaml";
const EXAMPLE_NEEDS =
  'The example posts to "node examples/receiver.js", and needs --allow-host 127.0.0.1:8080 on this server.';
const REKEY_STAGES = {
  due: `is being changed: once every node has both keys, run "${invocation()} secrets rekey"`,
  done: "has been changed: BELFRY_OLD_SECRET_KEY can go",
};
// Under npm, one Ctrl-C arrives twice: from the terminal, and passed on by npm.
const ECHO_MS = 100;

export async function serve(flags: ServeFlags): Promise<void> {
  const settings = readServeSettings(flags);
  // A nursery that reaches its full size at once keeps the peak under load about a quarter lower.
  setFlagsFromString("--semi-space-growth-factor=16");
  // If V8 happens to see a batch's objects outlive one collection, it makes all later ones in the old generation.
  setFlagsFromString("--no-allocation-site-pretenuring");
  // On a machine with much memory, V8 would let the heap grow to four times what is in use before it collects.
  setFlagsFromString("--heap-growing-percent=100");
  // Listening first lets a signal that comes during the start close the server in order too.
  const stopped = stopSignal();
  const server = await failingAs("start_failed", (await import("../../server/server.ts")).startServer(settings));
  print(greeting(server, settings));
  const failure = await Promise.race([stopped, server.failure]);
  await server.close();
  if (failure) throw new Failure("secret_key_changed", failure.message);
}

/** Resolves on the first signal. A second one ends the process at once. */
function stopSignal(): Promise<void> {
  let firstAt: number | undefined;
  return new Promise((stop) => {
    for (const signal of ["SIGTERM", "SIGINT"] as const) {
      process.on(signal, () => {
        firstAt ??= performance.now();
        if (performance.now() - firstAt > ECHO_MS) process.exit(128 + constants.signals[signal]);
        stop();
      });
    }
  });
}

function greeting(
  { url, webUrl, database, setupUrl, apiKeyFile, demoAutomations, rekey }: RunningServer,
  { dataDir, oidc }: ServerSettings,
): Line[] {
  const hasExample = existsSync(EXAMPLE);
  const isDefaultDir = resolve(dataDir) === resolve(DEFAULT_DATA_DIR);
  const dirFlag = isDefaultDir ? "" : ` --data-dir ${shellWord(dataDir)}`;
  const publish = `publish ${hasExample ? EXAMPLE : "FILE"}`;
  const commands = [demoAutomations.length > 0 ? "list" : publish, "runs list"];
  return [
    // Scripts read this line, so it has no colour.
    `Belfry is listening on ${url}`,
    ...table([
      ["  Web app", webUrl],
      ["  Database", database],
      ["  Data", resolve(dataDir)],
      ["  API key", apiKeyFile === undefined ? "from BELFRY_API_KEY" : resolve(apiKeyFile)],
      ...(oidc ? [["  Sign-on", `${oidc.issuer}, which must allow the redirect to ${webUrl}${SSO_PATH}`]] : []),
      ...(rekey ? [["  Secret key", REKEY_STAGES[rekey]]] : []),
      ["  API", `${url}/openapi.json`],
      ...(demoAutomations.length > 0 ? [["  Demo", demoAutomations.join(", ")]] : []),
    ]),
    "",
    ...(setupUrl
      ? ["Open this link to create the first admin. It works once:", styled("cyan", `  ${setupUrl}`), ""]
      : []),
    `Try this in another terminal, in this directory${apiKeyFile === undefined ? " and with BELFRY_API_KEY set" : ""}:`,
    ...commands.map((command) => styled("cyan", `  ${invocation()} ${command}${dirFlag}`)),
    ...(hasExample && commands.includes(publish) ? [EXAMPLE_NEEDS] : []),
  ];
}
