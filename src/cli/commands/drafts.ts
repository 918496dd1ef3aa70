import { actorInWords } from "../../contract/words.ts";
import { callServer } from "../call-server.ts";
import { differenceLines, outlook } from "../display/automation.ts";
import { findingLines } from "../display/findings.ts";
import { table } from "../display/table.ts";
import { fromNow, secondIn } from "../display/times.ts";
import { Failure } from "../failure.ts";
import type { ServerFlags } from "../find-server.ts";
import { invocation } from "../invocation.ts";
import { report } from "../output.ts";
import { nextPageHint, PAGE_ORIGINS, type PageFlags } from "../paging.ts";
import { readNumberOf } from "../setting.ts";

export async function listRevisions(name: string, flags: PageFlags): Promise<void> {
  const { limit, cursor } = flags;
  const [{ draft_revision: current }, page] = await callServer(
    flags,
    (client) => Promise.all([client.getAutomation(name), client.listRevisions(name, { limit, cursor })]),
    PAGE_ORIGINS,
  );
  report(flags, page, () => {
    const rows = page.data.map(({ revision, saved_at, saved_by, set_aside }) => [
      `${revision}${revision === current ? " (draft)" : set_aside ? " (set aside)" : ""}`,
      `${secondIn(null, saved_at)}, ${fromNow(saved_at)}`,
      saved_by ? actorInWords(saved_by) : "",
    ]);
    return [...table(rows, ["revision", "saved", "by"]), ...nextPageHint(page)];
  });
}

export async function compareRevisions(
  name: string,
  text: string,
  flags: ServerFlags & { to?: string },
): Promise<void> {
  const from = readNumberOf("revision", "<revision>", text);
  const to = readNumberOf("revision", "--to", flags.to);
  const answer = await callServer(flags, (client) => client.compareRevisions(name, from, { to }));
  report(flags, answer, () =>
    answer.diff ? differenceLines(answer.diff) : [`Revisions ${answer.from} and ${answer.to} are the same.`],
  );
}

export async function restoreRevision(name: string, text: string, flags: ServerFlags): Promise<void> {
  const revision = readNumberOf("revision", "<revision>", text);
  const automation = await callServer(flags, (client) => client.restoreRevision(name, revision));
  report(flags, automation, () => [
    `The draft of ${name} is now the same as revision ${revision}. Nothing was published.`,
  ]);
}

export async function discardDraft(name: string, flags: ServerFlags): Promise<void> {
  const [before, after] = await callServer(flags, async (client) => {
    const found = await client.getAutomation(name);
    return [found, await client.discardDraft(name, { ifMatch: found.etag })];
  });
  report(flags, after, () =>
    before.has_unpublished_changes
      ? [
          `The draft of ${name} is now the same as version ${after.version}.`,
          `To get its edits back: ${invocation()} drafts restore ${name} ${before.draft_revision}`,
        ]
      : [`The draft of ${name} has no unpublished edits.`],
  );
}

export async function publishDraft(name: string, flags: ServerFlags & { revision?: string }): Promise<void> {
  const wanted = readNumberOf("revision", "--revision", flags.revision);
  const published = await callServer(flags, async (client) => {
    const { draft_revision: current, etag } = await client.getAutomation(name);
    if (wanted === undefined || wanted === current) return client.publishDraft(name, { ifMatch: etag });
    const fix = `To see the difference: ${invocation()} drafts diff ${name} ${wanted}`;
    throw new Failure("draft_changed", `The draft of ${name} is revision ${current}, not ${wanted}. ${fix}`);
  });
  const { change, version, draft_revision: revision, problems } = published;
  report(flags, published, () => [
    ...findingLines(problems),
    change === "unchanged"
      ? `${name} is unchanged at version ${version}.`
      : `Published revision ${revision} of ${name} as version ${version}.`,
    ...outlook(published),
  ]);
}
