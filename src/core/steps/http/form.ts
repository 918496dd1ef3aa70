import type { Scope } from "../../expression/expression.ts";
import { render, type ValueTemplate } from "../../expression/fields.ts";
import type { Meter } from "../../expression/meter.ts";
import { toJson, toText } from "../../expression/values.ts";
import { isContainer, type Json } from "../../json.ts";
import { encodeUrlPart } from "./url.ts";

/** Nested values are named as in items[0][price]. A list of plain values repeats its name, and a null is left out. */
export function encodeForm(fields: Record<string, ValueTemplate>, scope: Scope): string {
  const { meter } = scope;
  return Object.entries(fields)
    .flatMap(([name, template]) => pairsOf(encodeUrlPart(name), toJson(render(template, scope), meter), meter))
    .join("&");
}

/** Some servers refuse a bare bracket in a URL. */
export function encodeQuery(fields: Record<string, ValueTemplate>, scope: Scope): string {
  return encodeForm(fields, scope).replace(/[[\]]/g, encodeUrlPart);
}

function pairsOf(name: string, value: Json, meter: Meter): string[] {
  meter.spendOnText(name.length);
  if (value === null) return [];
  if (!isContainer(value)) return [`${name}=${encodeUrlPart(toText(value, meter))}`];
  const repeatsName = Array.isArray(value) && !value.some(isContainer);
  return Object.entries(value).flatMap(([key, item]) => pairsOf(repeatsName ? name : nested(name, key), item, meter));
}

/** Many servers want a list's name to end in "[]", which then goes last, as in order[tags][]. */
function nested(name: string, key: string): string {
  return key.endsWith("[]") ? `${name}[${encodeUrlPart(key.slice(0, -2))}][]` : `${name}[${encodeUrlPart(key)}]`;
}
