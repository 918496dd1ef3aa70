#!/usr/bin/env node
import { buildProgram } from "./program.ts";
import { reportFailure } from "./report-failure.ts";

for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    // A reader such as `head` has seen enough.
    if (error.code === "EPIPE") return;
    process.exitCode = 1;
    if (stream === process.stdout) process.stderr.write(`error: The output could not be written (${error.code}).\n`);
  });
}

const args = process.argv.slice(2);
// Read here too, because wrong usage stops the parser before it reaches the flag.
const wantsJson = args.includes("--json");

// Nothing calls process.exit, which would cut off output that a pipe has not taken yet.
try {
  if (args[0] === "--version" || args[0] === "-V") (await import("./commands/version.ts")).version(wantsJson);
  else await buildProgram().parseAsync(args, { from: "user" });
} catch (error) {
  process.exitCode = reportFailure(error, wantsJson);
}
