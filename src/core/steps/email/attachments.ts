import { z } from "zod";
import type { Scope } from "../../expression/expression.ts";
import { text } from "../../expression/fields.ts";
import { Template } from "../../expression/template.ts";
import { isObject, type JsonObject } from "../../json.ts";
import { LIMITS } from "../../limits.ts";
import { InvalidValue } from "../../problem.ts";
import { resourceName } from "../../resources/names.ts";
import { orReport, withRules } from "../../schema/fields.ts";
import { invalidField } from "../../schema/readers.ts";
import { quote } from "../../wording.ts";
import type { Enclosure } from "../action-type.ts";
import { checkPathHasConnection, renderUrl, urlField } from "../http/url.ts";
import type { InnerConnection } from "../step.ts";
import { oneLine } from "./address.ts";
import { type Invitation, invitationField, renderInvitation } from "./invitation.ts";
import { renderTextFile } from "./text-file.ts";

export type UrlAttachment = { name: string; url: string; connection?: string };
export type Attachment = { name: string; text: string } | UrlAttachment | { name: string; calendar: Invitation };

const SOURCES = ["text", "url", "calendar"];
/** Separators of paths, and the marks that would show a name's ending in reverse. */
const MISLEADING = /[/\\\p{Bidi_Control}]/gu;

const attachment = withRules(
  z.strictObject({
    name: text.describe("The file's name, such as invoice.pdf."),
    text: text.optional().describe("Its content. Mapped values are escaped for the name's ending."),
    url: urlField.optional().describe("Where it is fetched from, once."),
    connection: resourceName("billing").optional().describe("An http connection. `url` is then a path."),
    calendar: invitationField.optional().describe("An invitation."),
  }),
  (given, report) => {
    const [first, ...others] = SOURCES.filter((name) => given[name] !== undefined);
    if (first === undefined) report(["text"], 'Add "text", "url" or "calendar".');
    for (const name of others) report([name], `An attachment has one content, and "${first}" is set. Remove one.`);
    if (given.connection !== undefined && given.url === undefined)
      report(["connection"], 'Only an attachment with a "url" takes a connection. Remove it.');
    checkPathHasConnection(given, report);
    const name = given.name instanceof Template ? given.name.literal : undefined;
    if (name !== undefined) orReport(["name"], report, () => readFileName(name));
  },
);

export const attachmentsField = z
  .array(attachment)
  .max(LIMITS.attachments, `A mail has at most ${LIMITS.attachments} attachments.`);

export function connectionsOfAttachments({ attachments }: JsonObject): InnerConnection[] {
  return (Array.isArray(attachments) ? attachments : []).map((each, index) => ({
    name: isObject(each) ? each.connection : undefined,
    path: ["attachments", index, "connection"],
    stepType: "http",
  }));
}

export function renderAttachments(attachments: z.output<typeof attachment>[], scope: Scope): Attachment[] {
  return attachments.map((fields, index) => {
    try {
      return renderAttachment(fields, scope);
    } catch (error) {
      if (!(error instanceof InvalidValue)) throw error;
      throw new InvalidValue(error.code, `Attachment ${index + 1}: ${error.message}`);
    }
  });
}

function renderAttachment(fields: z.output<typeof attachment>, scope: Scope): Attachment {
  const { text, url, connection, calendar } = fields;
  const name = readFileName(fields.name.text(scope));
  if (calendar) return { name, calendar: renderInvitation(calendar, scope) };
  if (url) return { name, url: renderUrl(url, "", scope, connection !== undefined), ...(connection && { connection }) };
  return { name, text: renderTextFile(name, text as Template, scope) };
}

function readFileName(written: string): string {
  // Windows drops dots at the end, which would change the type that the values were escaped for.
  const name = oneLine(written.slice(0, 2 * LIMITS.fileNameCharacters))
    .replace(MISLEADING, "_")
    .replace(/[. ]+$/, "");
  if (name !== "" && written.length <= LIMITS.fileNameCharacters) return name;
  throw invalidField(
    `A file's name has 1 to ${LIMITS.fileNameCharacters} characters, as in "invoice.pdf", not ${quote(written)}.`,
  );
}

export function describeAttachment(attachment: Attachment): Enclosure {
  const { name } = attachment;
  if ("text" in attachment) return { name, text: attachment.text };
  if ("url" in attachment)
    return {
      name,
      about: `fetched from ${attachment.url}${attachment.connection ? ` through ${attachment.connection}` : ""}`,
    };
  const { uid, title, starts_at, ends_at, location, description, cancelled } = attachment.calendar;
  const event = `“${title}” from ${starts_at} to ${ends_at}${location ? `, at ${location}` : ""}`;
  return { name, about: `${cancelled ? "cancels" : "invites to"} ${event} (${uid})`, text: description };
}
