import type { RunView } from "../../core/run/view.ts";
import { callServer } from "../call-server.ts";
import { runChanged } from "../display/run-state.ts";
import type { ServerFlags } from "../find-server.ts";
import { invocation } from "../invocation.ts";
import { report, styled } from "../output.ts";
import { readHeaderText, readSetting } from "../setting.ts";
import { assertReadable, readOptionalSource } from "../source-file.ts";

interface StartFlags extends ServerFlags {
  data?: string;
  key?: string;
  subject?: string;
  scheduledAt?: string;
  idempotencyKey?: string;
}

export async function start(name: string, flags: StartFlags): Promise<void> {
  const data = await readOptionalSource(flags.data);
  assertReadable([data]);
  const idempotencyKey = idempotencyKeyOf(flags);
  const request = { data: data?.value, key: flags.key, subject: flags.subject, scheduled_at: flags.scheduledAt };
  const origins = {
    data,
    key: "--key",
    subject: "--subject",
    scheduled_at: "--scheduled-at",
    "idempotency-key": "--idempotency-key",
  };
  const run = await callServer(flags, (client) => client.startRun(name, request, { idempotencyKey }), origins);
  reportStart(flags, run);
}

export async function startAgain(id: string, flags: StartFlags): Promise<void> {
  const idempotencyKey = idempotencyKeyOf(flags);
  const origins = { "idempotency-key": "--idempotency-key" };
  reportStart(flags, await callServer(flags, (client) => client.startRunAgain(id, { idempotencyKey }), origins));
}

function idempotencyKeyOf({ idempotencyKey: text }: StartFlags): string | undefined {
  return text === undefined ? text : readSetting({ origin: "--idempotency-key", text }, readHeaderText);
}

function reportStart(flags: StartFlags, run: RunView): void {
  report(flags, run, () => [
    runChanged("Started", run),
    styled("dim", `For its steps: ${invocation()} runs show ${run.id}`),
  ]);
}
