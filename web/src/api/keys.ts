import type { QueryKey } from "@tanstack/react-query";

/** Each key starts with the one that it belongs under, so invalidating `automations` reaches all of theirs. */
export const keys = {
  session: ["session"],
  automations: ["automations"],
  automationList: ["automations", "list"],
  automation: (name: string): QueryKey => ["automations", "one", name],
  versions: (name: string): QueryKey => [...keys.automation(name), "versions"],
  version: (name: string, version: number): QueryKey => [...keys.versions(name), version],
  ticks: (name: string): QueryKey => [...keys.automation(name), "ticks"],
  metrics: (name: string): QueryKey => [...keys.automation(name), "metrics"],
  runs: ["runs"],
  runList: ["runs", "list"],
  run: (id: string): QueryKey => ["runs", "one", id],
  members: ["members"],
  invitations: ["invitations"],
  apiKeys: ["keys"],
  audit: ["audit"],
} as const;
