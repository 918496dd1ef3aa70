import { Readable } from "node:stream";
import type { SendMailOptions } from "nodemailer";
import type { AttachmentContent, FetchedFile } from "../../core/steps/action.ts";
import type { Mail } from "../../core/steps/email/email.ts";
import { isSpreadsheet, typeOfTextFile } from "../../core/steps/email/text-file.ts";
import { methodOf, type Parties, writeInvitation } from "./invitation.ts";

type Parts = Pick<SendMailOptions, "attachments" | "icalEvent">;

const MEDIA_TYPE = /^([\w.+-]{1,100}\/[\w.+-]{1,100})\s*(?:;\s*charset="?([\w-]{1,40}))?/i;
/** A multiple of four, so that each piece can be decoded alone. */
const PIECE_CHARACTERS = 76 * 1024;
const BYTE_ORDER_MARK = "\uFEFF";

/** Every file goes in base64, in which no server changes a line ending. */
export function composeAttachments(mail: Mail, contents: AttachmentContent[], parties: Parties): Parts {
  const attachments: NonNullable<Parts["attachments"]> = [];
  const parts: Parts = { attachments };
  for (const [place, attachment] of (mail.attachments ?? []).entries()) {
    const { file, sequence = 0 } = contents[place] ?? {};
    const filename = attachment.name;
    const add = (content: Buffer | Readable, contentType: string | undefined): void => {
      const form = { contentTransferEncoding: "base64", contentDisposition: "attachment" } as const;
      attachments.push({ filename, content, ...form, ...(contentType && { contentType }) });
    };
    if ("url" in attachment) add(Readable.from(piecesOf(file as FetchedFile)), typeOfFetched(file as FetchedFile));
    else if ("text" in attachment)
      add(bytesOf(filename, attachment.text), `${typeOfTextFile(filename)}; charset=utf-8`);
    else {
      const content = Buffer.from(writeInvitation(attachment.calendar, sequence, mail.date, parties));
      const method = methodOf(attachment.calendar);
      // Mail programs offer to accept only an invitation that is also a form of the body, and only one can be.
      if (parts.icalEvent) add(content, `text/calendar; charset=utf-8; method=${method}`);
      else parts.icalEvent = { filename, method, content };
    }
  }
  return parts;
}

/** Given whole, a file would be in memory several times over while it is encoded. */
function* piecesOf({ base64 }: FetchedFile): Generator<Buffer> {
  for (let at = 0; at < base64.length; at += PIECE_CHARACTERS)
    yield Buffer.from(base64.slice(at, at + PIECE_CHARACTERS), "base64");
}

/** Without the mark, Excel reads a file in the machine's own charset. */
function bytesOf(name: string, text: string): Buffer {
  const needsMark = isSpreadsheet(name) && /\P{ASCII}/u.test(text) && !text.startsWith(BYTE_ORDER_MARK);
  return Buffer.from(needsMark ? BYTE_ORDER_MARK + text : text);
}

/** Where the server names none, the file's name decides. */
function typeOfFetched(file: FetchedFile): string | undefined {
  const [, type, charset] = MEDIA_TYPE.exec(file.type) ?? [];
  if (type === undefined || /octet-stream$/i.test(type)) return undefined;
  // These would be read as parts of the mail itself.
  if (/^(multipart|message)\//i.test(type)) return "application/octet-stream";
  return charset ? `${type}; charset=${charset}` : type;
}
