import { callServer } from "../call-server.ts";
import type { ServerFlags } from "../find-server.ts";
import { report } from "../output.ts";

const ORIGINS = { name: "NAME" };

export async function createWorkspace(name: string, flags: ServerFlags): Promise<void> {
  const workspace = await callServer(flags, (client) => client.createWorkspace({ name }), ORIGINS);
  report(flags, workspace, () => [
    `Created ${workspace.name}. To work in it, set BELFRY_API_KEY to its admin key, which is shown only this once:`,
    workspace.key as string,
  ]);
}

export async function renameWorkspace(name: string, flags: ServerFlags): Promise<void> {
  const workspace = await callServer(flags, (client) => client.renameWorkspace({ name }), ORIGINS);
  report(flags, workspace, () => [`The workspace is now called ${workspace.name}.`]);
}

export async function deleteWorkspace(name: string, flags: ServerFlags): Promise<void> {
  await callServer(flags, (client) => client.deleteWorkspace({ name }), ORIGINS);
  report(flags, { name, deleted: true }, () => [`Deleted ${name}. Its keys work no more.`]);
}
