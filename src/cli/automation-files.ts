// Finds the automations that a command's files and folders hold.
import type { Dirent } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { join, parse } from "node:path";
import { isObject } from "../core/json.ts";
import { errorAt } from "../core/problem.ts";
import { shorten } from "../core/wording.ts";
import { Refused } from "./failure.ts";
import type { Line } from "./output.ts";
import { styled } from "./output.ts";
import type { SourceFile } from "./source-file.ts";
import { readSource, STANDARD_INPUT } from "./source-file.ts";

const ENDING = /\.(ya?ml|json)$/i;
/** Hidden files, what editors leave behind, and files that tools write. */
const NEVER_READ = /^(\.|~\$|node_modules$|package-lock\.json$|pnpm-lock\.yaml$)|\.schema\.json$/i;
const OWN_FIELD = /\b(trigger|steps)["']?\s*:/i;
const NAME_FIELD = /^(name|[ \t{]*"name"):/m;

export interface AutomationFiles {
  sources: SourceFile[];
  /** What a folder holds that might have been meant as an automation, and is not taken for one. */
  leftOut: string[];
}

/** A file that is named is always taken. One that is reached twice, as through a link, counts once. */
export async function readAutomationFiles(paths: string[]): Promise<AutomationFiles> {
  const [sources, leftOut] = [new Map<string, SourceFile>(), new Set<string>()];
  for (const path of paths) {
    if (!(await isFolder(path))) {
      sources.set(await identityOf(path), await readSource(path));
      continue;
    }
    let isEmpty = true;
    for await (const file of filesIn(path, new Set(), leftOut)) {
      const source = await readSource(file);
      if (mayBeAutomation(source, parse(file).name)) {
        sources.set(await identityOf(file), source);
        isEmpty = false;
      } else leftOut.add(file);
    }
    if (isEmpty)
      throw refusal(
        path,
        "empty_folder",
        "This folder holds no automation. Check the path: its files must end in .yaml, .yml or .json, and have a trigger and steps.",
      );
  }
  return { sources: [...sources.values()], leftOut: [...leftOut] };
}

export function leftOutLines(leftOut: string[]): Line[] {
  return leftOut.length === 0
    ? []
    : [styled("dim", `Left out, as no automations: ${shorten(leftOut.join(", "), 1000)}`)];
}

/** Follows links, since mounted folders are made of them. */
async function* filesIn(folder: string, seen: Set<string>, leftOut: Set<string>): AsyncGenerator<string> {
  const identity = await identityOf(folder);
  if (seen.has(identity)) return;
  seen.add(identity);
  const entries = await readdir(folder, { withFileTypes: true }).catch((error: NodeJS.ErrnoException) => {
    throw refusal(folder, "unreadable_file", `The folder cannot be read (${error.code}).`);
  });
  for (const entry of entries.sort((one, other) => (one.name < other.name ? -1 : 1))) {
    if (NEVER_READ.test(entry.name)) continue;
    const path = join(folder, entry.name);
    const kind = entry.name.startsWith("_") ? undefined : await kindOf(entry, path);
    if (kind === undefined) {
      if (entry.isDirectory() || ENDING.test(path)) leftOut.add(path);
    } else if (kind.isDirectory()) yield* filesIn(path, seen, leftOut);
    else if (kind.isFile() && ENDING.test(path)) yield path;
  }
}

/** A broken link may have led to automations, which must not seem to be gone. */
async function kindOf(entry: Dirent, path: string): Promise<Pick<Dirent, "isFile" | "isDirectory">> {
  if (!entry.isSymbolicLink()) return entry;
  return stat(path).catch(() => {
    throw refusal(path, "unreadable_file", "This link leads nowhere. Mend it, or remove it.");
  });
}

/** In doubt it is one, since a damaged file must stop a deploy, and not have its automation retired. */
function mayBeAutomation({ value, text }: SourceFile, stem: string): boolean {
  if (text === undefined || text.includes("\0") || OWN_FIELD.test(text)) return true;
  if (value === undefined) return text.trim() === "" || NAME_FIELD.test(text);
  // Other documents are objects or lists.
  return isObject(value) ? value.name === stem : !Array.isArray(value);
}

async function isFolder(path: string): Promise<boolean> {
  return path !== STANDARD_INPUT && ((await stat(path).catch(() => undefined))?.isDirectory() ?? false);
}

function identityOf(path: string): Promise<string> {
  return realpath(path).catch(() => path);
}

function refusal(file: string, code: string, message: string): Refused {
  return new Refused([{ ...errorAt([], code, message), file }]);
}
