import type { ReceiptView } from "../../contract/events.ts";
import { callServer } from "../call-server.ts";
import { consequenceLines } from "../display/events.ts";
import type { ServerFlags } from "../find-server.ts";
import { print, printJson } from "../output.ts";
import { assertReadable, readOptionalSource } from "../source-file.ts";

interface SendFlags extends ServerFlags {
  data?: string;
  key?: string;
  subject?: string;
  id?: string;
  occurredAt?: string;
}

export async function send(type: string, flags: SendFlags): Promise<void> {
  const data = await readOptionalSource(flags.data);
  assertReadable([data]);
  const sent = {
    type,
    key: flags.key,
    subject: flags.subject,
    id: flags.id,
    occurred_at: flags.occurredAt,
    data: data?.value,
  };
  const origins = { data, type: "TYPE", key: "--key", subject: "--subject", id: "--id", occurred_at: "--occurred-at" };
  const receipt = (await callServer(flags, (client) => client.sendEvents(sent), origins)) as ReceiptView;
  // The event is stored by now, so failing to read it, as a sender key does, must not look like a reason to send again.
  const event = await callServer(flags, (client) => client.getEvent(receipt.id)).catch(() => null);
  if (flags.json) printJson({ ...receipt, event });
  else if (receipt.duplicate) print([`The id ${receipt.id} was sent before, so nothing was done.`]);
  else print([`Sent ${type} as ${receipt.id}.`, ...(event ? consequenceLines(event) : [])]);
}
