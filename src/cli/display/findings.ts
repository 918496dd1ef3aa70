import type { Finding } from "../failure.ts";
import { type Line, styled, textOf } from "../output.ts";

// A JSON file may be one long line.
const CHARACTERS_BEFORE = 60;
const CHARACTERS_AFTER = 80;

/** As compilers write them, so that editors and terminals link each to its place. */
export function findingLines(findings: Finding[]): Line[] {
  return inReadingOrder(findings).flatMap((finding) => {
    const { severity, code, path, message, file, line, column, flag } = finding;
    const label = styled(severity === "error" ? "red" : "yellow", `${severity}: `);
    if (file === undefined) return [[label, flag || path ? `${flag ?? path}: ` : "", message]];
    const place = line === undefined ? file : `${file}:${line}:${column}`;
    return [[styled("bold", `${place}: `), label, message, styled("dim", ` [${code}]`)], ...excerpt(finding)];
  });
}

function inReadingOrder(findings: Finding[]): Finding[] {
  const files = [...new Set(findings.map(({ file }) => file))];
  return findings.toSorted((a, b) => files.indexOf(a.file) - files.indexOf(b.file) || (a.line ?? 0) - (b.line ?? 0));
}

function excerpt({ source, line, column = 1 }: Finding): Line[] {
  if (!source?.trim()) return [];
  const at = column - 1;
  const before = (at > CHARACTERS_BEFORE ? "…" : "") + source.slice(Math.max(0, at - CHARACTERS_BEFORE), at);
  const after = source.slice(at, at + CHARACTERS_AFTER) + (source.length > at + CHARACTERS_AFTER ? "…" : "");
  const number = String(line).padStart(5);
  return [
    [styled("dim", `${number} | `), before, after],
    [styled("dim", `${" ".repeat(number.length)} | `), " ".repeat([...textOf(before)].length), styled("bold", "^")],
  ];
}
