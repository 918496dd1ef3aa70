import type { BelfryClient } from "../../client/client.ts";
import type { VersionView } from "../../contract/automations.ts";
import { toYaml } from "../../document/write.ts";
import { callServer } from "../call-server.ts";
import { Failure } from "../failure.ts";
import type { ServerFlags } from "../find-server.ts";
import { report } from "../output.ts";
import { readNumberOf } from "../setting.ts";

interface ExportFlags extends ServerFlags {
  draft?: boolean;
  revision?: string;
  versionNumber?: string;
}

export async function exportAutomation(name: string, flags: ExportFlags): Promise<void> {
  const { definition, yaml } = await callServer(flags, (client) => fetchWritten(client, name, flags));
  report(flags, definition, () => (yaml ?? toYaml(definition)).split("\n").slice(0, -1));
}

async function fetchWritten(
  client: BelfryClient,
  name: string,
  flags: ExportFlags,
): Promise<Pick<VersionView, "definition" | "yaml">> {
  const revision = readNumberOf("revision", "--revision", flags.revision);
  if (revision !== undefined) return client.getRevision(name, revision);
  const wanted = readNumberOf("version", "--version-number", flags.versionNumber);
  if (wanted !== undefined) return client.getVersion(name, wanted);
  const { draft, draft_yaml, version } = await client.getAutomation(name);
  if (flags.draft) return { definition: draft, yaml: draft_yaml };
  if (version === null)
    throw new Failure("not_published", `${name} has never been published. Add --draft for its draft.`);
  return client.getVersion(name, version);
}
