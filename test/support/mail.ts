// Reads mail back with a parser that shares no code with the sender's composer.
import { simpleParser } from "mailparser";
import { startMailServer, startSendingRig } from "./sending.ts";

export const parseMail = ({ raw }) => simpleParser(raw, { skipHtmlToText: true, skipTextToHtml: true });

export const attachmentOf = (mail, name: string) => mail.attachments.find(({ filename }) => filename === name);

/** The lines of a mail's invitation, unfolded, by their names. */
export function invitationOf(mail, name = "invite.ics") {
  const lines = String(attachmentOf(mail, name).content)
    .replace(/\r\n[ \t]/g, "")
    .trimEnd()
    .split("\r\n");
  return Object.fromEntries(lines.map((line) => /^([A-Z-]+)[:;](.*)$/.exec(line).slice(1)));
}

/** A rig with the connection "mail" to a real SMTP server. `read` gives all that has arrived there. */
export async function startMailRig({ allowHosts = [], reply, ...options } = {}) {
  const server = await startMailServer({ reply });
  const rig = await startSendingRig([server.host, ...allowHosts], options);
  await rig.put("/v1/connections/mail", { type: "smtp", url: server.url, from: "Desk <desk@example.com>" });
  return { rig, server, read: () => Promise.all(server.messages.map(parseMail)) };
}
