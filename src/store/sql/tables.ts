import type { Transaction } from "../store.ts";
import { accessTablesOn } from "./access/tables.ts";
import { SqlAutomations } from "./automations.ts";
import { SqlBulkJobs } from "./bulk-jobs.ts";
import { SqlEvents } from "./events.ts";
import { SqlListeners } from "./listeners.ts";
import { SqlMetrics } from "./metrics.ts";
import { SqlResources } from "./resources.ts";
import { SqlRuns } from "./runs.ts";
import { SqlSources } from "./sources.ts";
import type { Sql } from "./sql.ts";
import { SqlState } from "./state.ts";
import { SqlTicks } from "./ticks.ts";
import { SqlWatches } from "./watches.ts";

export function tablesOn(sql: Sql): Transaction {
  return {
    access: accessTablesOn(sql),
    automations: new SqlAutomations(sql),
    runs: new SqlRuns(sql),
    ticks: new SqlTicks(sql),
    events: new SqlEvents(sql),
    listeners: new SqlListeners(sql),
    sources: new SqlSources(sql),
    watches: new SqlWatches(sql),
    bulkJobs: new SqlBulkJobs(sql),
    metrics: new SqlMetrics(sql),
    resources: new SqlResources(sql),
    state: new SqlState(sql),
  };
}
