// A stray import costs every start a tenth of a second or more, and nothing else would show it.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";

/** The packages that a built file loads before it runs. */
function packagesOf(entry) {
  const found = new Set([entry]);
  for (const file of found) {
    if (!file.startsWith("dist")) continue;
    for (const [, name] of readFileSync(file, "utf8").matchAll(/(?:\bfrom|\bimport) ?"([\w@.][\w@./:-]*)";/g))
      found.add(name.startsWith(".") ? join(dirname(file), name) : name);
  }
  return [...found].filter((name) => !name.startsWith("dist"));
}

const chunkOf = (command) =>
  join(
    "dist/cli",
    readdirSync("dist/cli").find((name) => name.slice(0, -"-12345678.js".length) === command),
  );

it("loads no schemas or zones on the thread of actions", () => {
  const packages = packagesOf("dist/actions/thread/main.js");
  expect(packages).toContain("undici");
  expect(packages.filter((name) => ["zod", "moment-timezone", "nodemailer"].includes(name))).toEqual([]);
});

it("loads the expression language only for commands that read automations", () => {
  const loadsIt = (command) => packagesOf(chunkOf(command)).includes("@marcbachmann/cel-js");
  expect(["runs-list", "list", "events", "send", "start", "ticks", "preview"].filter(loadsIt)).toEqual(["preview"]);
});
