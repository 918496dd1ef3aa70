// Puts mapped values into HTML: as text everywhere, and percent-encoded in the path and query of a link.
import type { Scope } from "../../expression/expression.ts";
import { type Mapped, Outline } from "../../expression/outline.ts";
import type { Template } from "../../expression/template.ts";
import { escapeMarkup } from "../http/body.ts";
import { encodeUrlPart } from "../http/url.ts";

/** Tags in comments count too, since Outlook shows what is in its conditional ones. */
const TAG = /<[a-z][^\s/>]*/gi;
const ATTRIBUTE = /[\s/]*([^\s/>][^\s/>=]*)(?:\s*=\s*(?:"([^"]*)"?|'([^']*)'?|([^\s>]*)))?/dy;
const LINKS = /^(?:(?:xlink:)?href|src|background|poster|cite|(?:form)?action)$/i;
/** All before the author's first sign of a path or a query. */
const BASE = /^\s*(?:(?:[a-z][\w+.-]*:)?\/\/)?[^/?#&=]*/i;
const CONTACT = /^\s*(?:mailto|tel|sms):[^?]*/i;
const RUNS_CODE = /^(?:javascript:|vbscript:|data:(?!image\/(?!svg)))/i;
const BLOCKED = "about:blank#blocked";

const asText = ({ text }: Mapped): string => escapeMarkup(text);
/** Without "=", a value among a tag's attributes can give none a content. */
const asName = (mapped: Mapped): string => asText(mapped).replaceAll("=", "&#61;");

export function renderHtml(template: Template, scope: Scope): string {
  const outline = new Outline(template, scope);
  const { text } = outline;
  let html = "";
  TAG.lastIndex = 0;
  for (let tag = TAG.exec(text); tag && outline.hasValueBefore(text.length); tag = TAG.exec(text)) {
    html += outline.take(tag.index, asText);
    ATTRIBUTE.lastIndex = TAG.lastIndex;
    for (let found = ATTRIBUTE.exec(text); found; found = ATTRIBUTE.exec(text)) {
      TAG.lastIndex = ATTRIBUTE.lastIndex;
      const [start, end] = found.indices?.slice(2).find(Boolean) ?? [];
      if (start === undefined || end === undefined) continue;
      html += outline.take(start, asName);
      if (!outline.hasValueBefore(end)) continue;
      const value = LINKS.test(found[1] as string) ? takeLink(outline, start, end) : outline.take(end, asText);
      // Without quotes, a space in the value would begin another attribute.
      html += found[4] === undefined ? value : `"${value.replaceAll('"', "&#34;")}"`;
    }
    html += outline.take(TAG.lastIndex, asName);
  }
  return html + outline.take(text.length, asText);
}

function takeLink(outline: Outline, start: number, end: number): string {
  const written = outline.text.slice(start, end);
  // An embedded file has no path or query, and the author has chosen its type.
  if (/^\s*data:/i.test(written)) return outline.take(end, asText);
  const contactEnd = start + (CONTACT.exec(written)?.[0].length ?? 0);
  const baseEnd = start + (BASE.exec(written)?.[0].length ?? 0);
  const encode = ({ at, text, expression }: Mapped): string => {
    if (/\burl_encode\s*\(/.test(expression.source)) return text;
    // Not every mail or phone app decodes these two.
    if (at < contactEnd) return encodeUrlPart(text).replace(/%40|%2B/g, decodeURIComponent);
    const isSubdomain = outline.text[at + 1] === "." && outline.text[at - 1] === "/";
    return at < baseEnd && !isSubdomain ? text : encodeUrlPart(text);
  };
  const link = outline.take(end, (mapped) => escapeMarkup(encode(mapped)));
  // Browsers pass over blanks and control characters in a scheme.
  return RUNS_CODE.test(link.replace(/[\s\p{Cc}]/gu, "")) ? BLOCKED : link;
}
