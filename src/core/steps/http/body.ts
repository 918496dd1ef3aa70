import type { Scope } from "../../expression/expression.ts";
import type { Encoder, Template } from "../../expression/template.ts";
import { isNull, toJson, toText } from "../../expression/values.ts";
import { stringifyJson } from "../../json-text.ts";
import { renderCsv } from "../csv.ts";
import { encodeUrlPart } from "./url.ts";

/** Values among the author's text are encoded for the content type. One that is the whole body is sent as it is. */
export function renderBody(template: Template, contentType: string | undefined, scope: Scope): string {
  if (contentType === undefined) return template.text(scope);
  if (/json/i.test(contentType)) return template.text(scope, jsonEncoder(template, scope));
  if (template.sole) return template.text(scope);
  if (/csv/i.test(contentType)) return renderCsv(template, scope);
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
  let quotes = 0;
  return (value, { since }) => {
    quotes += since.replace(/\\./gs, "").split('"').length - 1;
    return quotes % 2 === 1 ? JSON.stringify(toText(value, meter)).slice(1, -1) : stringifyJson(toJson(value, meter));
  };
}
