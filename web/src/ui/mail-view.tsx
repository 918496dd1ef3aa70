import { SegmentedControl, Stack, Text } from "@mantine/core";
import { IconPaperclip } from "@tabler/icons-react";
import { type ReactNode, useMemo, useState } from "react";
import type { Sending } from "../../../src/core/steps/action-type.ts";
import { textOfHtml } from "../../../src/core/steps/email/html-text.ts";
import classes from "./mail-view.module.css";

const VIEWS = ["Formatted", "Plain text", "Source"];
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";
const HEAD = `<meta http-equiv="Content-Security-Policy" content="${POLICY}"><style>body { font: 14px/1.4 system-ui, sans-serif }</style>`;

/** What of a step's message cannot be read well as plain data. Nothing, for most. */
export function SentMail({ id, sending: { content, attachments = [] } }: { id: string; sending: Sending }): ReactNode {
  const { html, text } = content as Record<string, string | undefined>;
  return (
    <>
      {html !== undefined && <HtmlView html={html} text={text} label={`Mail of ${id}`} />}
      {attachments.length > 0 && (
        <ul className={classes.attachments} aria-label={`Attachments of ${id}`}>
          {attachments.map(({ name, about, text }, place) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: two files can have one name, and the list never changes.
            <li key={place}>
              <IconPaperclip size={14} aria-hidden /> <b>{name}</b> {about}
              {text && <PlainText label={`Attachment ${place + 1} of ${id}`} text={text} />}
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

function PlainText({ label, text }: { label: string; text: string }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the keyboard must be able to do that.
    <figure className={classes.text} tabIndex={0} aria-label={label}>
      {text}
    </figure>
  );
}

function HtmlView({ html, text, label }: { html: string; text: string | undefined; label: string }): ReactNode {
  const [view, setView] = useState("Formatted");
  const page = useMemo(() => inertPage(html), [html]);
  return (
    <Stack gap={6} mt={6} miw={0}>
      <SegmentedControl aria-label={`View of ${label}`} size="xs" data={VIEWS} value={view} onChange={setView} />
      {view === "Formatted" ? (
        <>
          <div className={classes.frame}>
            <iframe title={label} sandbox="" referrerPolicy="no-referrer" srcDoc={page} />
          </div>
          <Text size="xs" c="dimmed">
            Pictures from the web are not loaded here, and links lead nowhere.
          </Text>
        </>
      ) : (
        <PlainText label={`${view} of ${label}`} text={view === "Source" ? html : (text ?? textOfHtml(html))} />
      )}
    </Stack>
  );
}

/**
 * The sandbox stops scripts and forms, and the policy stops requests. Neither keeps a browser from connecting ahead
 * to the host of a link, so addresses are taken out too.
 */
function inertPage(html: string): string {
  const page = new DOMParser().parseFromString(html, "text/html");
  for (const element of page.querySelectorAll(
    "script, link, meta, base, iframe, frame, object, embed, template, noscript",
  ))
    element.remove();
  for (const element of page.querySelectorAll("[src], [srcset], [background], [poster]")) {
    for (const name of ["src", "srcset", "background", "poster"])
      if (!element.getAttribute(name)?.startsWith("data:")) element.removeAttribute(name);
  }
  for (const link of page.querySelectorAll("a[href], area[href]")) {
    link.setAttribute("title", link.getAttribute("href") as string);
    link.setAttribute("href", "about:blank");
    // The sandbox opens no window.
    link.setAttribute("target", "_blank");
  }
  return `<!doctype html>${HEAD}${page.documentElement.outerHTML}`;
}
