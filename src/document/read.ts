import { LineCounter } from "yaml";
import { isContainer, isDeeperThan, type Json } from "../core/json.ts";
import { LIMITS } from "../core/limits.ts";
import { errorAt, type Problem, parsePath } from "../core/problem.ts";
import { Converter, type Placed } from "./convert.ts";
import { Fault } from "./fault.ts";
import { parseTree, tooDeep } from "./parse.ts";
import { readPlainJson } from "./plain-json.ts";

/** Both count from 1. A column counts UTF-16 units, as editors do. */
export interface Position {
  line: number;
  column: number;
}

export interface SourceDocument {
  /** Missing if the text could not be read. */
  value?: Json;
  /** Why it could not be read. */
  problems: (Problem & Position)[];
  lines: string[];
  /** Where a problem that was found in `value` stands in the text. */
  locate(problem: Pick<Problem, "path" | "message">): Position;
}

/** Reads YAML, and so JSON too. */
export function readDocument(written: string): SourceDocument {
  const text = written.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  const lines = text.split("\n");
  const counter = new LineCounter();
  let lineStart = 0;
  for (const line of lines) {
    counter.addNewLine(lineStart);
    lineStart += line.length + 1;
  }
  const positionAt = (offset: number): Position => {
    const { line, col } = counter.linePos(offset);
    return { line, column: col };
  };

  const json = readPlainJson(text);
  // Sound JSON needs a tree only once a problem in it is to be located.
  let read = json === undefined ? readValue(text) : undefined;
  return {
    value: read ? read.root?.value : json,
    problems: (read?.faults ?? []).map(({ code, message, offset }) => ({
      ...errorAt([], code, message),
      ...positionAt(offset),
    })),
    lines,
    locate({ path, message }) {
      // A problem of the whole, such as its size, stands at the start.
      if (read === undefined && path === "") return positionAt(text.search(/\S/));
      read ??= readValue(text);
      return positionAt(read.root ? offsetOf(read.root, path, message.startsWith("Unknown field")) : 0);
    },
  };
}

/** For a caller who has no file to be shown the place in. */
export function withPositionInWords({ line, column, ...problem }: Problem & Position): Problem {
  return { ...problem, message: `Line ${line}, column ${column}: ${problem.message}` };
}

function readValue(text: string): { root?: Placed; faults: Fault[] } {
  const converter = new Converter(text);
  try {
    if (text.includes("\0")) throw new Fault(text.indexOf("\0"), "This is not plain text. Save it as UTF-8.");
    const root = converter.convert(parseTree(text));
    // Aliases can nest a value deeper than its text is.
    if (isDeeperThan(root.value, LIMITS.depth)) throw tooDeep(root.offset);
    return converter.faults.length > 0 ? { faults: converter.faults } : { root, faults: [] };
  } catch (error) {
    if (error instanceof Fault) return { faults: [...converter.faults, error] };
    throw error;
  }
}

/** A path that leads to nothing, as that of a missing field does, stops at the last part that exists. */
function offsetOf(root: Placed, path: string, isAboutKey: boolean): number {
  let placed = root;
  for (const segment of parsePath(path)) {
    const child = placed.children?.get(String(segment));
    if (child === undefined) return placed.keyOffset ?? placed.offset;
    placed = child;
  }
  // Nested fields start on a later line, and an empty value has nothing to point at.
  const pointsAtKey = isAboutKey || placed.value === null || isContainer(placed.value);
  return pointsAtKey ? (placed.keyOffset ?? placed.offset) : placed.offset;
}
