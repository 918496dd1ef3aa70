import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { buildProgram } from "../../src/cli/program.ts";
import { CLI, serve } from "../support/cli.ts";
import { scratchFolder } from "../support/folder.ts";
import { PAGES, readYaml } from "./pages.ts";

const PROGRAM = buildProgram();
const OFFLINE = /belfry (check|next|preview|forecast|init|schema|import) /;
const AS_INSTALLED = 'belfry() { "$NODE" "$CLI" "$@"; }; npx() { "$@"; }';

/** The words of a command line that name no command or flag. */
function unknownWords(line) {
  const words = line.split(/[\s[\]]+/).filter(Boolean);
  let command = PROGRAM;
  while (command.commands.length > 0 && /^[a-z]/.test(words[0] ?? "")) {
    const word = words.shift();
    command = command.commands.find((each) => each.name() === word);
    if (!command) return [word];
  }
  const flags = ["--help", ...command.options.map(({ long }) => long)];
  return words.filter((word) => /^--[a-z]/.test(word) && !flags.includes(word));
}

test.each(PAGES)("the commands and flags in $path exist", ({ spans, blocks }) => {
  const text = [...spans, ...blocks("sh")].join("\n").replaceAll("\\\n", "").replaceAll("npm start --", "belfry serve");
  const lines = [...text.matchAll(/(?:^|\| |npx )belfry ([^#|\n]+)/gm)].map(([, line]) => line);
  expect(lines.flatMap((line) => unknownWords(line).map((word) => `${word} in ${line}`))).toEqual([]);
});

test("the manual names every command", () => {
  const spans = PAGES.flatMap((page) => page.spans.map((span) => `${span.replace(/^belfry /, "")} `));
  const namesOf = (parent) =>
    parent.commands.flatMap((command) =>
      command.commands.length > 0 ? namesOf(command).map((name) => `${command.name()} ${name}`) : [command.name()],
    );
  expect(namesOf(PROGRAM).filter((name) => !spans.some((span) => span.startsWith(`${name} `)))).toEqual([]);
});

const narrowed = (text) => text.replace(/ +/g, " ");

function patternOf(shown) {
  const literal = narrowed(shown).replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
  return new RegExp(`^${literal.replaceAll("…", ".+")}$`);
}

const WITH_OUTPUT = PAGES.filter(({ blocks }) => blocks("console").length > 0);

test.each(WITH_OUTPUT)("the commands in $path print what it shows", async ({ blocks }) => {
  const cwd = scratchFolder();
  for (const text of blocks("yaml")) {
    const { name } = readYaml(text);
    if (name) writeFileSync(join(cwd, `${name}.yaml`), text);
  }
  const turns = [
    ...blocks("console")
      .join("")
      .matchAll(/^\$ (.+)\n((?:(?!\$ ).*\n)*)/gm),
  ];
  if (turns.some(([, command]) => !OFFLINE.test(command))) {
    const server = await serve([], { cwd });
    onTestFinished(() => server.stop());
  }
  const env = { PATH: process.env.PATH, NODE: process.execPath, CLI };
  for (const [, command, shown] of turns) {
    const { stdout } = await promisify(execFile)("sh", ["-c", `${AS_INSTALLED}; ${command} 2>&1`], { cwd, env });
    expect(narrowed(stdout), command).toMatch(patternOf(shown));
  }
});
