import { createReadStream } from "node:fs";
import { getSystemErrorMap } from "node:util";
import type { Json } from "../core/json.ts";
import { formatBytes, LIMITS } from "../core/limits.ts";
import { errorAt, InvalidValue, type Problem } from "../core/problem.ts";
import { readDocument } from "../document/read.ts";
import { type Finding, Refused } from "./failure.ts";

export const STANDARD_INPUT = "-";
// Data has a lower limit, but that is on its compact JSON, and a file may be indented.
const LARGEST_FILE_BYTES = LIMITS.automationBytes;

export interface SourceFile {
  /** Missing if the file could not be read. */
  value: Json | undefined;
  /** Missing if the file could not be opened. */
  text?: string;
  /** Why it could not be read. */
  faults: Finding[];
  /** Gives a problem that was found in `value` its place in the file. */
  place(problem: Problem): Finding;
}

export function shownName(path: string): string {
  return path === STANDARD_INPUT ? "<stdin>" : path;
}

export async function readSource(path: string): Promise<SourceFile> {
  const file = shownName(path);
  let text: string;
  try {
    text = await readText(path);
  } catch (error) {
    const { code, message } = explain(error, path);
    const place = (problem: Problem): Finding => ({ ...problem, file });
    return { value: undefined, faults: [place(errorAt([], code, message))], place };
  }
  const { value, problems, lines, locate } = readDocument(text);
  return {
    value,
    text,
    faults: problems.map(({ line, column, ...fault }) => ({ ...fault, file, line, column, source: lines[line - 1] })),
    place(problem) {
      const position = locate(problem);
      return { ...problem, file, ...position, source: lines[position.line - 1] };
    },
  };
}

/** For a file that is one value, and no document. */
export function readPlainText(path: string): Promise<string> {
  return orRefuse(path, readText(path));
}

export function readPlainBytes(path: string, mostBytes: number): Promise<Buffer> {
  return orRefuse(path, readBytes(path, mostBytes));
}

async function orRefuse<Content>(path: string, reading: Promise<Content>): Promise<Content> {
  try {
    return await reading;
  } catch (error) {
    const { code, message } = explain(error, path);
    throw new Refused([{ ...errorAt([], code, message), file: shownName(path) }]);
  }
}

/** Reads the file that a flag names, if it was given. */
export async function readOptionalSource(path: string | undefined): Promise<SourceFile | undefined> {
  return path === undefined ? undefined : readSource(path);
}

/** One at a time, since a shell pattern can name more files than may be open at once. */
export async function readSources(paths: string[]): Promise<SourceFile[]> {
  const sources: SourceFile[] = [];
  for (const path of paths) sources.push(await readSource(path));
  return sources;
}

export function assertReadable(sources: (SourceFile | undefined)[]): void {
  const faults = sources.flatMap((source) => source?.faults ?? []);
  if (faults.length > 0) throw new Refused(faults);
}

async function readText(path: string): Promise<string> {
  return new TextDecoder("utf-8", { fatal: true }).decode(await readBytes(path, LARGEST_FILE_BYTES));
}

async function readBytes(path: string, mostBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of path === STANDARD_INPUT ? process.stdin : createReadStream(path)) {
    size += chunk.length;
    if (size > mostBytes) {
      throw new InvalidValue("too_large", `The file is larger than the limit of ${formatBytes(mostBytes)}.`);
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function explain(error: unknown, path: string): InvalidValue {
  if (error instanceof InvalidValue) return error;
  const { code, errno } = error as NodeJS.ErrnoException;
  if (code === "ERR_ENCODING_INVALID_ENCODED_DATA") {
    return new InvalidValue(
      "invalid_encoding",
      "The file is not UTF-8 text. Open it in an editor and save it as UTF-8.",
    );
  }
  if (errno === undefined) throw error;
  if (/^\s*[[{]/.test(path) && (code === "ENOENT" || code === "ENAMETOOLONG")) {
    return new InvalidValue(
      "unreadable_file",
      "Expected a file's name, not its content. Save this in a file, or pipe it in and give - as the name.",
    );
  }
  const reasons: Record<string, string> = {
    ENOENT: "There is no such file. Check the path.",
    EISDIR: "This is a directory. Name a file in it.",
  };
  const reason = reasons[code ?? ""] ?? `The file cannot be read: ${getSystemErrorMap().get(errno)?.[1] ?? code}.`;
  return new InvalidValue("unreadable_file", reason);
}
