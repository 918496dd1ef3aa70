import { Checkbox } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ACTIVE_STATUSES } from "../../../../src/core/run/run.ts";
import { plural } from "../../../../src/core/wording.ts";
import { api } from "../../api/client.ts";
import { keys } from "../../api/keys.ts";
import { queryClient } from "../../api/query-client.ts";
import { notifyDone, notifyFailure } from "../../ui/notify.ts";

const filterOf = (automation: string): { automation: string; status: string } => ({
  automation,
  status: ACTIVE_STATUSES.join(),
});

interface Props {
  name: string;
  isChosen: boolean;
  onChange(isChosen: boolean): void;
}

/** Says how many runs a publishing would leave on older versions. */
export function UpgradeOffer({ name, isChosen, onChange }: Props): ReactNode {
  const { data } = useQuery({
    queryKey: [...keys.bulkPlans, "active", name],
    queryFn: () => api.countRuns(filterOf(name)),
    gcTime: 0,
  });
  if (!data?.count) return null;
  const { count, is_exact } = data;
  return (
    <Checkbox
      label={`Upgrade the ${is_exact ? "" : "more than "}${plural(count, "run")} that ${count === 1 ? "waits" : "wait"} on older versions`}
      description="Each keeps its step and its wake time, and goes on by this draft. One whose step is gone, or that lacks an output, stays as it is."
      checked={isChosen}
      onChange={({ target }) => onChange(target.checked)}
    />
  );
}

export async function upgradeActiveRuns(name: string): Promise<void> {
  try {
    const { total } = await api.startBulkJob({ action: "upgrade", filter: filterOf(name) });
    await queryClient.invalidateQueries({ queryKey: keys.bulkJobs });
    notifyDone(`Upgrading ${plural(total, "run")}. The Runs tab shows the result.`);
  } catch (error) {
    notifyFailure("It is published, but its runs were not upgraded", error);
  }
}
