// What `publish --upgrade-runs` does once the files are live.

import { newIdempotencyKey } from "../client/transport.ts";
import type { PublishView } from "../contract/automations.ts";
import type { BulkJobView } from "../contract/bulk.ts";
import { refusalsInWords } from "../contract/words.ts";
import { formatCount } from "../core/limits.ts";
import { ACTIVE_STATUSES } from "../core/run/run.ts";
import { plural } from "../core/wording.ts";
import { follow } from "./bulk.ts";
import { callServer } from "./call-server.ts";
import type { ServerFlags } from "./find-server.ts";
import type { Line } from "./output.ts";
import { styled } from "./output.ts";

export interface UpgradeReport extends Pick<BulkJobView, "id" | "total" | "done" | "refused"> {
  automation: string;
}

/** An unchanged automation counts too, so that the command can be repeated after it was cut off. */
export async function upgradeRuns({ automations, dry_run }: PublishView, flags: ServerFlags): Promise<UpgradeReport[]> {
  const reports: UpgradeReport[] = [];
  for (const { name: automation, version, change } of automations) {
    if (version === 1) continue;
    const order = { action: "upgrade", filter: { automation, status: ACTIVE_STATUSES.join() } };
    // A new version leaves every active run behind, so a count will do. Otherwise only a dry run tells whether any is,
    // and a job for none would fill the audit log at each deployment.
    const plan =
      change === "updated"
        ? await countOf(order.filter, flags)
        : await callServer(flags, (client) => client.startBulkJob({ ...order, dry_run: true }));
    const start = (): Promise<BulkJobView> =>
      callServer(flags, (client) => client.startBulkJob(order, { idempotencyKey: newIdempotencyKey() }));
    const { id, total, done, refused, status } =
      dry_run || plan.total === 0 ? plan : await follow(await start(), flags);
    reports.push({ automation, id, total, done, refused });
    if (status !== "stopped") continue;
    process.exitCode = 1;
    break;
  }
  return reports;
}

async function countOf(
  filter: { automation: string; status: string },
  flags: ServerFlags,
): Promise<Pick<BulkJobView, "id" | "total" | "done" | "refused" | "status">> {
  const { count } = await callServer(flags, (client) => client.countRuns(filter));
  return { id: null, total: count, done: 0, refused: {}, status: null };
}

export function describeUpgrade(report: UpgradeReport): Line[] {
  const { automation, id, total, done } = report;
  if (total === 0) return [];
  const count =
    id === null
      ? `Would try to upgrade ${plural(total, "run")}`
      : `Upgraded ${formatCount(done)} of ${plural(total, "run")}`;
  return [[`${count} of `, styled("bold", automation), "."], ...refusalsInWords(report).map((line) => `  ${line}`)];
}
