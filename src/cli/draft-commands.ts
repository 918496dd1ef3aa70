import type { Command } from "commander";
import { lazily, paged, remote } from "./command-kinds.ts";

const commands = (): Promise<typeof import("./commands/drafts.ts")> => import("./commands/drafts.ts");

export function addDraftCommands(drafts: Command): void {
  paged(drafts, "revisions <name>", "list a draft's saved revisions, with who saved each").action(
    lazily(async () => (await commands()).listRevisions),
  );
  remote(drafts, "diff <name> <revision>", "show the difference from a revision to the draft")
    .option("--to <revision>", "compare with this revision instead")
    .action(lazily(async () => (await commands()).compareRevisions));
  remote(drafts, "restore <name> <revision>", "save a revision as the draft").action(
    lazily(async () => (await commands()).restoreRevision),
  );
  remote(drafts, "discard <name>", "save the live version as the draft").action(
    lazily(async () => (await commands()).discardDraft),
  );
  remote(drafts, "publish <name>", "publish the draft")
    .option("--revision <n>", "refuse if the draft is another revision by now")
    .action(lazily(async () => (await commands()).publishDraft));
}
