// A small page for someone who has followed a link in a message. It has no script, and loads nothing.

import { hash } from "node:crypto";
import type { FastifyReply } from "fastify";
import { escapeMarkup } from "../../core/steps/http/body.ts";
import type { PageWords } from "./words.ts";

export interface PublicPage {
  status: number;
  words: PageWords;
  /** Without one, the subject is the heading. */
  heading?: string;
  /** The author's own text: a link's label, or a topic's title. */
  subject?: string;
  /** The subject's, which may be one that the fixed words do not have. */
  language?: string | null;
  /** It posts to the page's own address. */
  button?: { text: string; name?: string };
}

const STYLE = `
  :root { color-scheme: light dark }
  body { margin: 0; font: 1.125rem/1.5 system-ui, sans-serif; background: Canvas; color: CanvasText }
  main { max-width: 28rem; margin: 18vh auto 2rem; padding: 0 1.5rem; text-align: center; overflow-wrap: anywhere }
  h1 { margin: 0; font-size: 1.5rem; line-height: 1.3 }
  p { margin: 0.75rem 0 0 }
  button { margin-top: 2rem; min-width: 11rem; padding: 0.75rem 1.5rem; border: 1px solid transparent; border-radius: 0.5rem;
    font: inherit; font-weight: 600; background: #2457d6; color: #fff; cursor: pointer }
  button[name] { border-color: currentColor; background: none; color: inherit }
  button:focus-visible { outline: 3px solid CanvasText; outline-offset: 3px }
`;

const HEADERS = {
  "content-security-policy": [
    "default-src 'none'",
    `style-src 'sha256-${hash("sha256", STYLE, "base64")}'`,
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; "),
  "x-frame-options": "DENY",
  // The address is the credential.
  "referrer-policy": "no-referrer",
  "x-robots-tag": "noindex",
};

export function sendPage(
  reply: FastifyReply,
  { status, words, heading, subject, language, button }: PublicPage,
): string {
  reply.code(status).headers(HEADERS).type("text/html; charset=utf-8");
  const own = (tag: string): string =>
    subject === undefined
      ? ""
      : `<${tag} dir="auto"${language ? ` lang="${escapeMarkup(language)}"` : ""}>${escapeMarkup(subject)}</${tag}>`;
  const value = button?.name ? ` name="${button.name}" value="true"` : "";
  return `<!doctype html>
<html lang="${words.language}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeMarkup(heading ?? subject ?? "")}</title>
<style>${STYLE}</style>
</head>
<body>
<main>
${heading === undefined ? own("h1") : `<h1>${escapeMarkup(heading)}</h1>${own("p")}`}
${button ? `<form method="post"><button${value}>${escapeMarkup(button.text)}</button></form>` : ""}
</main>
</body>
</html>
`;
}
