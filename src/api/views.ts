import type { AutomationView, PublishedView, TickView, VersionView } from "../contract/automations.ts";
import type { SecretView } from "../contract/resources.ts";
import { formatInstant } from "../core/time/timestamp.ts";
import type { Published } from "../engine/publisher.ts";
import type { DraftedAutomation, StoredVersion } from "../store/automations.ts";
import type { StoredResource } from "../store/resources.ts";
import type { StoredTick } from "../store/ticks.ts";
import { etagOf } from "./etags.ts";

export function viewAutomation(automation: DraftedAutomation): AutomationView {
  const { draft, schedule } = automation;
  return {
    name: automation.name,
    title: typeof draft.title === "string" ? draft.title : null,
    state: automation.state as AutomationView["state"],
    version: automation.version,
    schedule: schedule && { description: schedule.description, timezone: schedule.timezone },
    next_occurrence: formatInstant(automation.plan?.next ?? null),
    draft,
    has_unpublished_changes: automation.draftDigest !== automation.liveDigest,
    etag: etagOf(automation),
    created_at: formatInstant(automation.createdAt),
    updated_at: formatInstant(automation.updatedAt),
  };
}

export function viewPublished({ automation, change, problems }: Published): PublishedView {
  return { ...viewAutomation(automation), change, problems };
}

export function viewVersion({ version, publishedAt, definition }: StoredVersion): VersionView {
  return { version, published_at: formatInstant(publishedAt), definition };
}

export function viewTick(tick: StoredTick): TickView {
  return {
    at: formatInstant(tick.at),
    outcome: tick.outcome,
    run_id: tick.runId,
    blocked_by: tick.blockedBy,
    until: formatInstant(tick.until),
    decided_at: formatInstant(tick.decidedAt),
  };
}

export function viewNameAndDates({ name, createdAt, updatedAt }: StoredResource): SecretView {
  return { name, created_at: formatInstant(createdAt), updated_at: formatInstant(updatedAt) };
}
