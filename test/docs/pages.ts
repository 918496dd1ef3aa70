// The README and the manual, taken apart.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { readDocument } from "../../src/document/read.ts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const FENCED = /^```(\w*)\n(.*?)^```$/gms;

export function readPage(path: string) {
  const text = readFileSync(join(ROOT, path), "utf8");
  const prose = text.replace(FENCED, "");
  const fenced = [...text.matchAll(FENCED)];
  return {
    path,
    prose,
    /** What stands between backticks in the prose. */
    spans: [...prose.matchAll(/`([^`\n]+)`/g)].map(([, span]) => span),
    blocks: (language: string) => fenced.filter((block) => block[1] === language).map((block) => block[2]),
  };
}

const manual = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md"));

export const PAGES = ["README.md", ...manual.map((name) => `docs/${name}`)].map(readPage);

export function readYaml(text: string) {
  const { value, problems } = readDocument(text);
  if (problems.length > 0) throw new Error(`${problems[0].message}\n${text}`);
  return value;
}
