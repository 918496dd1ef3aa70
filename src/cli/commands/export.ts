import type { BelfryClient } from "../../client/client.ts";
import { InvalidValue } from "../../core/problem.ts";
import { quote } from "../../core/wording.ts";
import { toYaml } from "../../document/write.ts";
import { callServer } from "../call-server.ts";
import { Failure } from "../failure.ts";
import type { ServerFlags } from "../find-server.ts";
import { report } from "../output.ts";
import { readSetting } from "../setting.ts";

interface ExportFlags extends ServerFlags {
  draft?: boolean;
  versionNumber?: string;
}

export async function exportAutomation(name: string, flags: ExportFlags): Promise<void> {
  const definition = await callServer(flags, (client) => fetchDefinition(client, name, flags));
  report(flags, definition, () => toYaml(definition).split("\n").slice(0, -1));
}

async function fetchDefinition(client: BelfryClient, name: string, flags: ExportFlags): Promise<unknown> {
  if (flags.versionNumber !== undefined) {
    const wanted = readSetting({ origin: "--version-number", text: flags.versionNumber }, readVersion);
    return (await client.getVersion(name, wanted)).definition;
  }
  const { draft, version } = await client.getAutomation(name);
  if (flags.draft) return draft;
  if (version === null)
    throw new Failure("not_published", `${name} has never been published. Add --draft for its draft.`);
  return (await client.getVersion(name, version)).definition;
}

function readVersion(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidValue("invalid_field", `Expected a version's number, as in 3, not ${quote(text)}.`);
}
