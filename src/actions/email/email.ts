import type { Socket } from "node:net";
import { domainToASCII } from "node:url";
import ipaddr from "ipaddr.js";
import { createTransport } from "nodemailer";
import type { Connection, SmtpSettings } from "../../core/resources/connection.ts";
import type { ActionResult } from "../../core/steps/action.ts";
import type { Mail } from "../../core/steps/email/email.ts";
import { HOUR, SECOND } from "../../core/time/units.ts";
import type { AllowList } from "../guard/allow-list.ts";
import { explainError } from "../http/explain.ts";
import { explainRefusals, explainSmtpError, type SmtpError } from "./explain.ts";
import { composeMessage, recipientsOf } from "./message.ts";
import { connectGuarded } from "./socket.ts";

// The step's own timeout ends an attempt, and none is longer than this.
const NO_TIMEOUT_MS = 2 * HOUR;
const LINGER_MS = SECOND;
const DEFAULT_PORTS = { smtp: 587, smtps: 465 };

export interface Delivery {
  mail: Mail;
  connection: Connection<SmtpSettings>;
  /** The places of the recipients whom earlier attempts reached. */
  reached: number[];
}

interface Server {
  host: string;
  port: number;
  secure: boolean;
}

/** Each message has a socket of its own, so one that hangs holds up no other. */
export async function sendMail(list: AllowList, delivery: Delivery, signal: AbortSignal): Promise<ActionResult> {
  const server = serverOf(delivery.connection.settings);
  const named = `${ipaddr.IPv6.isValid(server.host) ? `[${server.host}]` : server.host}:${server.port}`;
  let socket: Socket | undefined;
  try {
    socket = await connectGuarded(list, server, signal);
    return await deliver(socket, server, named, delivery);
  } catch (error) {
    if (signal.aborted) return { outcome: "interrupted" };
    if (socket === undefined) return explainError(error, named);
    const { rejectedErrors } = error as SmtpError;
    return rejectedErrors?.length
      ? explainRefusals(rejectedErrors, named, delivery.reached)
      : explainSmtpError(error as SmtpError, named);
  } finally {
    // nodemailer ends the connection in good order, if it got as far as using it.
    setTimeout(() => socket?.destroy(), LINGER_MS).unref();
  }
}

async function deliver(
  socket: Socket,
  server: Server,
  named: string,
  { mail, connection, reached }: Delivery,
): Promise<ActionResult> {
  const { settings, credentials } = connection;
  const isTlsRequired = server.secure || requiresTls(connection, socket.remoteAddress as string);
  const transport = createTransport({
    ...server,
    connection: socket,
    auth: credentials && { user: credentials.username, pass: credentials.password },
    requireTLS: isTlsRequired,
    // Where plain text would do, encryption with an unknown certificate is no worse.
    tls: { rejectUnauthorized: isTlsRequired },
    connectionTimeout: NO_TIMEOUT_MS,
    greetingTimeout: NO_TIMEOUT_MS,
    socketTimeout: NO_TIMEOUT_MS,
  });
  const everyone = recipientsOf(mail);
  const pending = [...everyone.keys()].filter((place) => !reached.includes(place));
  const message = composeMessage(
    mail,
    settings.from,
    pending.map((place) => everyone[place] as string),
  );
  const { rejected, rejectedErrors = [] } = await Promise.race([transport.sendMail(message), brokenOff(socket)]);
  if (rejected.length === 0) return { outcome: "succeeded", output: { message_id: mail.message_id } };
  const refused = new Set(rejected.map(comparable));
  const accepted = pending.filter((place) => !refused.has(comparable(everyone[place] as string)));
  return explainRefusals(rejectedErrors, named, [...reached, ...accepted]);
}

/** nodemailer does not notice a socket that ends before it has begun to listen. */
function brokenOff(socket: Socket): Promise<never> {
  return new Promise((_resolve, reject) => {
    // Its own account of the end, if it has one, says more, and so gets a turn first.
    socket.once("close", () => setImmediate(reject, new Error("closed by the server")));
  });
}

/** nodemailer reports an address in the form in which it sent it. */
function comparable(address: string): string {
  const at = address.lastIndexOf("@");
  return `${address.slice(0, at).replace(/^"|"$/g, "")}@${domainToASCII(address.slice(at + 1))}`;
}

export function requiresTls({ settings, credentials }: Connection<SmtpSettings>, address: string): boolean {
  if (settings.tls !== null) return settings.tls === "required";
  return credentials !== undefined && ipaddr.process(address).range() !== "loopback";
}

function serverOf(settings: SmtpSettings): Server {
  const url = new URL(settings.url);
  const secure = url.protocol === "smtps:";
  // Only in an http URL is a host brought into the spelling that the allow list has.
  const host = new URL(`http://${url.hostname}`).hostname.replace(/^\[|\]$/g, "");
  return { host, secure, port: url.port === "" ? DEFAULT_PORTS[secure ? "smtps" : "smtp"] : Number(url.port) };
}
