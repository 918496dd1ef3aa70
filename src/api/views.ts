import type { AutomationView, PublishedView, RevisionView, VersionView } from "../contract/automations.ts";
import type { SecretView } from "../contract/resources.ts";
import type { TickView } from "../contract/ticks.ts";
import { formatInstant } from "../core/time/timestamp.ts";
import { hasUnpublishedEdits } from "../engine/automations/drafts.ts";
import type { Published } from "../engine/automations/publisher.ts";
import { digestOfResource } from "../engine/resources/resources.ts";
import type { DraftedAutomation, StoredVersion } from "../store/automations.ts";
import type { StoredResource } from "../store/resources.ts";
import type { StoredRevision } from "../store/revisions.ts";
import type { StoredTick } from "../store/ticks.ts";
import { etagOf } from "./etags.ts";

export function viewAutomation(automation: DraftedAutomation): AutomationView {
  const { draft, schedule } = automation;
  return {
    name: automation.name,
    title: typeof draft.definition.title === "string" ? draft.definition.title : null,
    state: automation.state as AutomationView["state"],
    owner: automation.owner,
    version: automation.version,
    schedule: schedule && {
      description: schedule.description,
      timezone: schedule.timezone,
      ...(schedule.isKeyed && { keyed: true }),
    },
    events: automation.events,
    next_occurrence: formatInstant(automation.plan?.next ?? null),
    draft: draft.definition,
    draft_yaml: draft.yaml,
    draft_revision: draft.revision,
    draft_saved_at: formatInstant(draft.savedAt),
    draft_saved_by: draft.savedBy,
    has_unpublished_changes: hasUnpublishedEdits(automation),
    draft_base_version: automation.draftBase,
    etag: etagOf(automation),
    created_at: formatInstant(automation.createdAt),
    updated_at: formatInstant(automation.updatedAt),
  };
}

export function viewPublished({ automation, change, problems }: Published): PublishedView {
  return { ...viewAutomation(automation), change: change === "comments" ? "unchanged" : change, problems };
}

export function viewVersion({ version, publishedAt, publishedBy, definition, yaml }: StoredVersion): VersionView {
  return { version, published_at: formatInstant(publishedAt), published_by: publishedBy, definition, yaml };
}

export function viewRevision({
  revision,
  savedAt,
  savedBy,
  isSetAside,
  definition,
  yaml,
}: StoredRevision): RevisionView {
  return { revision, saved_at: formatInstant(savedAt), saved_by: savedBy, set_aside: isSetAside, definition, yaml };
}

export function viewTick(tick: StoredTick): TickView {
  return {
    at: formatInstant(tick.at),
    key: tick.key,
    outcome: tick.outcome,
    run_id: tick.runId,
    blocked_by: tick.blockedBy,
    until: formatInstant(tick.until),
    reason: tick.reason,
    by: tick.by,
    decided_at: formatInstant(tick.decidedAt),
  };
}

export function viewNameAndDates(stored: StoredResource): SecretView {
  const { name, createdAt, updatedAt } = stored;
  return {
    name,
    etag: `"${digestOfResource(stored)}"`,
    created_at: formatInstant(createdAt),
    updated_at: formatInstant(updatedAt),
  };
}
