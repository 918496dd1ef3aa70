// An attachment that is written as text. The ending of its name decides its type, and so how values are escaped.
import type { Scope } from "../../expression/expression.ts";
import type { Template } from "../../expression/template.ts";
import { toText } from "../../expression/values.ts";
import { guardCells, renderCsv, withoutFormula } from "../csv.ts";
import { renderBody } from "../http/body.ts";
import { renderHtml } from "./html.ts";

const TYPES = new Map([
  ["csv", "text/csv"],
  ["tsv", "text/tab-separated-values"],
  ["json", "application/json"],
  ["html", "text/html"],
  ["htm", "text/html"],
  ["xml", "application/xml"],
  ["svg", "image/svg+xml"],
  ["ics", "text/calendar"],
  ["vcf", "text/vcard"],
  ["md", "text/markdown"],
]);
/** It starts like a formula, and a spreadsheet must still add it up. */
const NEGATIVE_AMOUNT = /^-\p{Sc}?\d[\d.,'’ ]*[\p{Sc}%]?$/u;

export function typeOfTextFile(name: string): string {
  return TYPES.get(/\.(\w+)$/.exec(name.toLowerCase())?.[1] ?? "") ?? "text/plain";
}

export function isSpreadsheet(name: string): boolean {
  // A spreadsheet program also opens text that is named like one of its own files.
  return /\.(csv|tsv|xls)$/i.test(name);
}

export function renderTextFile(name: string, template: Template, scope: Scope): string {
  const type = typeOfTextFile(name);
  if (isSpreadsheet(name))
    return template.sole ? guardCells(template.text(scope), asData) : renderCsv(template, scope, asData);
  if (type === "text/html") return renderHtml(template, scope);
  if (template.sole || !["text/calendar", "text/vcard"].includes(type)) return renderBody(template, type, scope);
  return template.text(scope, (value) =>
    toText(value, scope.meter)
      .replace(/[\\;,]/g, "\\$&")
      .replace(/\r\n?|\n/g, "\\n"),
  );
}

function asData(cell: string): string {
  return NEGATIVE_AMOUNT.test(cell) ? cell : withoutFormula(cell);
}
