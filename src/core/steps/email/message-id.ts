import { parseHttpUrl } from "../../http-url.ts";
import { InvalidValue } from "../../problem.ts";
import { parseMailbox } from "./address.ts";

/** Stands in while the sender is the connection's, which neither a preview nor a step's entry knows. */
const PLACEHOLDER_DOMAIN = "belfry.local";

/** In ASCII, as a header or a greeting needs it. Nothing where a secret hides the address. */
export function domainOf(mailbox: string): string | undefined {
  try {
    const domain = parseMailbox(mailbox).address.split("@")[1] as string;
    return parseHttpUrl(`http://${domain}`)?.hostname ?? domain;
  } catch (error) {
    if (error instanceof InvalidValue) return undefined;
    throw error;
  }
}

/** It ends in the domain of the first of the senders that is known. */
export function messageIdFor(idempotencyKey: string, ...senders: (string | undefined)[]): string {
  const domain = senders.map((sender) => sender && domainOf(sender)).find(Boolean) ?? PLACEHOLDER_DOMAIN;
  return `<${idempotencyKey.replace(":", ".")}@${domain}>`;
}
