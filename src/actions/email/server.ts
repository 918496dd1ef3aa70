// What follows from a connection's settings about the way to its server.
import { domainToASCII } from "node:url";
import ipaddr from "ipaddr.js";
import type { Connection, SmtpSettings } from "../../core/resources/connection.ts";
import { domainOf } from "../../core/steps/email/message-id.ts";

const DEFAULT_PORTS = { smtp: 587, smtps: 465 };
const QUALIFIED_NAME = /^([a-z\d-]+\.)+[a-z][a-z\d-]+$/;
const PRIVATE_NAME = /^localhost\.|\.(arpa|home|internal|lan|local|localdomain|localhost)$/;

export interface Server {
  host: string;
  port: number;
  secure: boolean;
}

export function serverOf(settings: SmtpSettings): Server {
  const url = new URL(settings.url);
  const secure = url.protocol === "smtps:";
  // Only in an http URL is a host brought into the spelling that the allow list has.
  const host = new URL(`http://${url.hostname}`).hostname.replace(/^\[|\]$/g, "");
  return { host, secure, port: url.port === "" ? DEFAULT_PORTS[secure ? "smtps" : "smtp"] : Number(url.port) };
}

export function nameOf({ host, port }: Server): string {
  return `${ipaddr.IPv6.isValid(host) ? `[${host}]` : host}:${port}`;
}

export function requiresTls({ settings, credentials }: Connection<SmtpSettings>, address: string): boolean {
  if (settings.tls !== null) return settings.tls === "required";
  return credentials !== undefined && ipaddr.process(address).range() !== "loopback";
}

/** The name for EHLO. Relays refuse one that means nothing on the internet, as a container's or a laptop's does. */
export function greetingName(hostname: string, { from }: SmtpSettings): string {
  const own = domainToASCII(hostname);
  return QUALIFIED_NAME.test(own) && !PRIVATE_NAME.test(own) ? own : (domainOf(from) as string);
}
