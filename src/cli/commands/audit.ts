import { callServer } from "../call-server.ts";
import { table } from "../display/table.ts";
import { secondIn } from "../display/times.ts";
import { report } from "../output.ts";
import { nextPageHint, PAGE_ORIGINS, type PageFlags } from "../paging.ts";

export async function audit(flags: PageFlags): Promise<void> {
  const { limit, cursor } = flags;
  const page = await callServer(flags, (client) => client.listAudit({ limit, cursor }), PAGE_ORIGINS);
  report(flags, page, () => {
    if (page.data.length === 0) return ["Nothing has been changed yet."];
    const rows = page.data.map(({ at, actor, action, target, details }) => [
      secondIn(null, at),
      actor.type === "key" ? `${actor.name} (key)` : actor.name,
      action,
      target ?? "",
      Object.entries(details)
        .map(([name, value]) => `${name}: ${value}`)
        .join(", "),
    ]);
    return [...table(rows, ["when", "who", "action", "target", ""]), ...nextPageHint(page)];
  });
}
