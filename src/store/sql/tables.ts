import type { Transaction } from "../store.ts";
import { accessTablesOn } from "./access/tables.ts";
import { SqlAttachments } from "./attachments.ts";
import { SqlAutomations } from "./automations.ts";
import { SqlBackfills } from "./backfills.ts";
import { SqlBulkJobs } from "./bulk-jobs.ts";
import { SqlCalls } from "./calls.ts";
import type { Coordination } from "./coordination.ts";
import { SqlDeliveries } from "./deliveries.ts";
import { SqlErasure } from "./erasure.ts";
import { SqlEvents } from "./events.ts";
import { SqlRunLinks } from "./links.ts";
import { SqlListeners } from "./listeners.ts";
import { SqlLists } from "./lists.ts";
import { SqlMetrics } from "./metrics.ts";
import { SqlPosts } from "./posts.ts";
import { SqlQueues } from "./queues.ts";
import { SqlRecipients } from "./recipients.ts";
import { SqlResources } from "./resources.ts";
import { SqlRevisions } from "./revisions.ts";
import { SqlRuns } from "./runs.ts";
import { SqlSchedules } from "./schedules.ts";
import { SqlSealed } from "./sealed.ts";
import { SqlSources } from "./sources.ts";
import type { Sql } from "./sql.ts";
import { SqlState } from "./state.ts";
import { SqlSteps } from "./steps.ts";
import { SqlTicks } from "./ticks.ts";
import { SqlUpcoming } from "./upcoming.ts";
import { SqlWatches } from "./watches.ts";
import { SqlWorkspaceRows } from "./workspace-rows.ts";

export function tablesOn(db: Sql, coordination: Coordination): Transaction {
  return {
    locks: coordination,
    access: accessTablesOn(db),
    automations: new SqlAutomations(db, coordination),
    revisions: new SqlRevisions(db),
    runs: new SqlRuns(db),
    calls: new SqlCalls(db),
    lists: new SqlLists(db),
    attachments: new SqlAttachments(db),
    links: new SqlRunLinks(db),
    recipients: new SqlRecipients(db),
    queues: new SqlQueues(db),
    ticks: new SqlTicks(db),
    schedules: new SqlSchedules(db),
    backfills: new SqlBackfills(db),
    upcoming: new SqlUpcoming(db),
    events: new SqlEvents(db, coordination),
    deliveries: new SqlDeliveries(db),
    listeners: new SqlListeners(db),
    sources: new SqlSources(db),
    posts: new SqlPosts(db),
    watches: new SqlWatches(db),
    bulkJobs: new SqlBulkJobs(db, coordination),
    metrics: new SqlMetrics(db, coordination),
    resources: new SqlResources(db),
    sealed: new SqlSealed(db),
    steps: new SqlSteps(db),
    state: new SqlState(db),
    erasure: new SqlErasure(db),
    workspaceRows: new SqlWorkspaceRows(db),
  };
}
