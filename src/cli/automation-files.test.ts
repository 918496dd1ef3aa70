import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../test/support/folder.ts";
import { readAutomationFiles } from "./automation-files.ts";

const JOB = "name: job\ntrigger: { type: manual }\nsteps: []\n";

function folderWith(files) {
  const folder = scratchFolder();
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

async function read(folder, ...more) {
  const { sources, leftOut } = await readAutomationFiles([folder, ...more]);
  const short = (paths) => paths.map((path) => relative(folder, path));
  return {
    taken: short(sources.map((source) => source.place({ path: "", code: "", message: "" }).file)),
    leftOut: short(leftOut),
  };
}

test("takes the automations of a folder and its sub-folders, and names what else it could have taken", async () => {
  const folder = folderWith({
    "b.YAML": JOB,
    "a.yml": JOB,
    "team.yaml/deep/c.json": '{"name":"c","steps":[]}',
    ".github/ci.yaml": JOB,
    "._a.yml": "\0",
    "a.yml~": JOB,
    "README.md": JOB,
    "node_modules/x/job.yaml": JOB,
    "automation.schema.json": '{"properties":{"steps":{}}}',
    "_drafts/job.yaml": JOB,
    "_old.yaml": JOB,
    "compose.yaml": "services: {}",
    "cluster.yaml": "kind: Pod\nmetadata:\n  name: a\n---\nkind: Job",
    "data/sample.yaml": "name: Ada",
    "data/events.json": '[{"type":"paid"}]',
  });
  expect(await read(folder)).toEqual({
    taken: ["a.yml", "b.YAML", "team.yaml/deep/c.json"],
    leftOut: ["_drafts", "_old.yaml", "cluster.yaml", "compose.yaml", "data/events.json", "data/sample.yaml"],
  });
});

test.each([
  ["is empty", ""],
  ["is commented out", JOB.replace(/^/gm, "# ")],
  ["has only its name", "name: job"],
  ["is cut off", 'name: other\ntitle: "Dai'],
  ["has a merge conflict", `<<<<<<< HEAD\n${JOB}=======\n>>>>>>> main`],
  ["has its fields in capitals", "Name: a\nSteps: []"],
  ["is indented below another field", `automation:\n${JOB.replace(/^/gm, "  ")}`],
  ["is a list", `- ${JOB.replaceAll("\n", "\n  ")}`],
  ["is UTF-16", Buffer.from(`\ufeff${JOB}`, "utf16le")],
  ["is UTF-16 with no mark", Buffer.from(JOB, "utf16le")],
  ["is a pointer of Git LFS", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1"],
  ["is a link that git has checked out as text", "../shared/job.yaml"],
])("takes a file that %s, so that it stops the deploy and is not retired", async (_how, content) => {
  expect((await read(folderWith({ "job.yaml": content }))).taken).toEqual(["job.yaml"]);
});

test("follows links, counts each file once, and refuses a link that leads nowhere", async () => {
  const folder = folderWith({ "..data/job.yaml": JOB });
  symlinkSync("..data/job.yaml", join(folder, "job.yaml"));
  symlinkSync(".", join(folder, "again"));
  expect((await read(folder, join(folder, "job.yaml"))).taken).toEqual(["job.yaml"]);
  symlinkSync("gone", join(folder, "shared"));
  await expect(read(folder)).rejects.toMatchObject({ findings: [{ file: join(folder, "shared") }] });
});

test("refuses a folder with no automation, beside others too", async () => {
  const [full, empty] = [folderWith({ "job.yaml": JOB }), folderWith({ "compose.yaml": "services: {}" })];
  await expect(read(full, empty)).rejects.toMatchObject({ findings: [{ file: empty, code: "empty_folder" }] });
});
