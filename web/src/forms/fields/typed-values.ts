// Named values as they are typed: rows, or JSON text. What would not be stored as typed throws `InvalidValue`.
import { isObject, type Json } from "../../../../src/core/json.ts";
import { parseJson, stringifyJson } from "../../../../src/core/json-text.ts";
import { invalidField } from "../../../../src/core/schema/readers.ts";
import { quote } from "../../../../src/core/wording.ts";
import { asNumber, isNumber } from "../written.ts";

const MOST_ROWS = 50;
export const KINDS = ["Text", "Number", "Yes or no", "List or group"] as const;

export interface Row {
  name: string;
  kind: (typeof KINDS)[number];
  text: string;
}

export const BLANK_ROW: Row = { name: "", kind: "Text", text: "" };

export function asJsonText(value: Json | undefined): string {
  return stringifyJson(value, 2) ?? "";
}

/** Undefined for data that rows cannot show. */
export function asRows(value: Json | undefined = {}): Row[] | undefined {
  if (!isObject(value) || Object.keys(value).length > MOST_ROWS) return undefined;
  return Object.entries(value).map(([name, each]): Row => {
    if (typeof each === "string") return { name, kind: "Text", text: each };
    const kind = isNumber(each) ? "Number" : typeof each === "boolean" ? "Yes or no" : "List or group";
    return { name, kind, text: asJsonText(each) };
  });
}

/** The text stays wherever the new kind can show it, so that "12" becomes 12 and back. */
export function withKind(row: Row, kind: Row["kind"]): Row {
  const { text } = row;
  if (kind === "Yes or no") return { ...row, kind, text: String(!/^(false|no|0|)$/i.test(text.trim())) };
  if (kind === "Text" || /^\s*[[{]/.test(text)) return { ...row, kind };
  if (kind === "Number") return { ...row, kind, text: text || "0" };
  return { ...row, kind, text: `[${row.kind === "Text" && text ? JSON.stringify(text) : text}]` };
}

export function writeValues(typed: Row[] | string): Json | undefined {
  if (typeof typed === "string") return typed.trim() === "" ? undefined : readJson(typed);
  const filled = typed.filter(isFilled);
  for (const row of filled) assertOwnName(row, filled);
  return filled.length > 0 ? Object.fromEntries(filled.map((row) => [row.name, valueOfRow(row)])) : undefined;
}

function isFilled({ name, text }: Row): boolean {
  return name !== "" || text !== "";
}

export function assertOwnName(row: Row, rows: Row[]): void {
  if (!isFilled(row) || rows.find((other) => isFilled(other) && other.name === row.name) === row) return;
  throw invalidField(`Two rows ${row.name ? `are named ${quote(row.name)}` : "have no name"}. Give each its own name.`);
}

export function valueOfRow({ kind, text }: Row): Json {
  if (kind === "Text") return text;
  if (kind !== "Number") return readJson(text);
  const number = asNumber(text);
  if (number === undefined) throw invalidField("Write a number with a point and no commas, as in 1200 or 12.5.");
  return number;
}

export function readJson(text: string): Json {
  let value: Json;
  try {
    value = parseJson(text);
  } catch (error) {
    throw invalidField(`This is not valid JSON yet. ${(error as Error).message}`);
  }
  assertNoNameTwice(text);
  return value;
}

/** `JSON.parse` keeps only the last of them. The text is valid JSON. */
function assertNoNameTwice(text: string): void {
  const groups: Set<string>[] = [];
  for (const [token, quoted = "", colon] of text.matchAll(/("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}]/g)) {
    if (token === "{") groups.push(new Set());
    else if (token === "}") groups.pop();
    else if (colon) {
      const name: string = JSON.parse(quoted);
      if (groups.at(-1)?.has(name)) throw invalidField(`The name ${quote(name)} is there twice. Give each its own.`);
      groups.at(-1)?.add(name);
    }
  }
}
