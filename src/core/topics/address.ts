// One spelling for each recipient, so that an opt-out holds however a message writes the address.

import { parseMailbox } from "../steps/email/address.ts";
import { domainOf } from "../steps/email/message-id.ts";

export function standardEmailAddress(written: string): string {
  const { address } = parseMailbox(written.toWellFormed());
  return `${address.slice(0, address.lastIndexOf("@"))}@${domainOf(address)}`.toLowerCase().normalize();
}
