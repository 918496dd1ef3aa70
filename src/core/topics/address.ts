// One spelling for each recipient, so that an opt-out holds however a message writes the address.

import { InvalidValue } from "../problem.ts";
import { parseMailbox } from "../steps/email/address.ts";
import { domainOf } from "../steps/email/message-id.ts";
import { parsePhoneNumber } from "../steps/sms.ts";
import { quote } from "../wording.ts";

export function standardEmailAddress(written: string): string {
  const { address } = parseMailbox(written.toWellFormed());
  return `${address.slice(0, address.lastIndexOf("@"))}@${domainOf(address)}`.toLowerCase().normalize();
}

/** Of an email address or a phone number. */
export function readAddress(value: unknown): string {
  const text = String(value);
  if (text.includes("@")) return standardEmailAddress(text);
  if (text.trim().startsWith("+")) return parsePhoneNumber(text);
  throw new InvalidValue(
    "invalid_address",
    `${quote(value)} is neither an email address nor a phone number. Write it as in ada@example.com or +14155550123.`,
  );
}
