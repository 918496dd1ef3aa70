// Writes automation files that editors can check, and never over an existing file.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { getSystemErrorMap } from "node:util";
import { packageFile } from "../package/files.ts";
import { Failure } from "./failure.ts";

const SCHEMA_NAME = "automation.schema.json";

export interface NewFile {
  path: string;
  text: string;
}

export function shippedSchema(): string {
  return readFileSync(packageFile(SCHEMA_NAME), "utf8");
}

/**
 * The first line of a file in `folder`, and the copy of the schema that it needs if none is near.
 * A path into a global install would hold on this machine only.
 */
export function linkToSchema(folder: string): { header: string; copies: NewFile[] } {
  const nearest = nearestSchema(resolve(folder));
  const path = relative(folder, nearest ?? join(folder, SCHEMA_NAME)).replaceAll(sep, "/");
  return {
    header: `# yaml-language-server: $schema=${path.startsWith("../") ? path : `./${path}`}\n`,
    copies: nearest ? [] : [{ path: join(folder, SCHEMA_NAME), text: shippedSchema() }],
  };
}

function nearestSchema(folder: string): string | undefined {
  const found = [join(folder, SCHEMA_NAME), join(folder, "node_modules", "belfry", SCHEMA_NAME)].find(existsSync);
  return found ?? (dirname(folder) === folder ? undefined : nearestSchema(dirname(folder)));
}

/** The files that are still to be written. If one exists with other content, all are refused, with this fix. */
export function notYetWritten(files: NewFile[], fix: string): NewFile[] {
  return files.filter(({ path, text }) => {
    if (!existsSync(path)) return true;
    if (explained(path, () => readFileSync(path, "utf8")) === text) return false;
    throw new Failure("file_exists", `${path} exists, so nothing was written. ${fix}`);
  });
}

export function writeNew(files: NewFile[]): void {
  for (const { path, text } of files) {
    explained(path, () => {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text, { flag: "wx" });
    });
  }
}

function explained<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    const reason = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
    if (reason === undefined) throw error;
    throw new Failure("unwritable_file", `${path} cannot be written: ${reason}. Choose another place.`);
  }
}
