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
  scheduledAt?: string;
  idempotencyKey?: string;
}

export async function start(name: string, flags: StartFlags): Promise<void> {
  const data = await readOptionalSource(flags.data);
  assertReadable([data]);
  const text = flags.idempotencyKey;
  const idempotencyKey = text === undefined ? text : readSetting({ origin: "--idempotency-key", text }, readHeaderText);
  const request = { data: data?.value, key: flags.key, scheduled_at: flags.scheduledAt };
  const origins = { data, key: "--key", scheduled_at: "--scheduled-at", "idempotency-key": "--idempotency-key" };
  const run = await callServer(flags, (client) => client.startRun(name, request, { idempotencyKey }), origins);
  report(flags, run, () => [
    runChanged("Started", run),
    styled("dim", `For its steps: ${invocation()} runs show ${run.id}`),
  ]);
}
