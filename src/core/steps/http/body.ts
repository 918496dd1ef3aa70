import type { Scope } from "../../expression/expression.ts";
import type { Encoder, Template } from "../../expression/template.ts";
import { isNull, toJson, toText } from "../../expression/values.ts";
import { stringifyJson } from "../../json-text.ts";
import { encodeUrlPart } from "./url.ts";

/** Values among the author's text are encoded for the content type. One that is the whole body is sent as it is. */
export function renderBody(template: Template, contentType: string | undefined, scope: Scope): string {
  if (contentType === undefined) return template.text(scope);
  if (/json/i.test(contentType)) return template.text(scope, jsonEncoder(template, scope));
  if (template.sole) return template.text(scope);
  if (/csv/i.test(contentType)) return template.text(scope, csvEncoder(template, scope));
  const escapeText = /html|xml/i.test(contentType)
    ? escapeMarkup
    : /urlencoded/i.test(contentType)
      ? encodeUrlPart
      : String;
  return template.text(scope, (value) => escapeText(toText(value, scope.meter)));
}

export function escapeMarkup(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Between quotes a value becomes part of that string. Elsewhere it is a JSON value of its own. */
function jsonEncoder(template: Template, { meter }: Scope): Encoder {
  if (template.sole) return (value) => (isNull(value) ? "null" : toText(value, meter));
  const isQuoted = quotedPlaces(template, (text) => text.replace(/\\./gs, ""));
  return (value) =>
    isQuoted.next().value ? JSON.stringify(toText(value, meter)).slice(1, -1) : stringifyJson(toJson(value, meter));
}

function csvEncoder(template: Template, { meter }: Scope): Encoder {
  const isQuoted = quotedPlaces(template, String);
  return (value) => {
    const cell = toText(value, meter).replaceAll('"', '""');
    return isQuoted.next().value || !/[",;\t\r\n]/.test(cell) ? cell : `"${cell}"`;
  };
}

/** For each expression in turn, whether it stands between the author's double quotes. */
function* quotedPlaces(template: Template, withoutEscapes: (text: string) => string): Generator<boolean> {
  let quotes = 0;
  for (const part of template.parts) {
    if (typeof part === "string") quotes += withoutEscapes(part).split('"').length - 1;
    else yield quotes % 2 === 1;
  }
}
