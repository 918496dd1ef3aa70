import { actorInWords } from "../../contract/words.ts";
import { callServer } from "../call-server.ts";
import { table } from "../display/table.ts";
import { fromNow, secondIn } from "../display/times.ts";
import { report } from "../output.ts";
import { nextPageHint, PAGE_ORIGINS, type PageFlags } from "../paging.ts";

export async function versions(name: string, flags: PageFlags): Promise<void> {
  const { limit, cursor } = flags;
  const page = await callServer(flags, (client) => client.listVersions(name, { limit, cursor }), PAGE_ORIGINS);
  report(flags, page, () => {
    if (page.data.length === 0) return [`${name} has never been published.`];
    const rows = page.data.map(({ version, published_at, published_by }, index) => [
      `${version}${index === 0 && cursor === undefined ? " (live)" : ""}`,
      `${secondIn(null, published_at)}, ${fromNow(published_at)}`,
      published_by ? actorInWords(published_by) : "",
    ]);
    return [...table(rows, ["version", "published", "by"]), ...nextPageHint(page)];
  });
}
