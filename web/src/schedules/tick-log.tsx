import { Modal } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconClock } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { findZone } from "../../../src/core/time/zone.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { whyNoRuns } from "../automations/states.ts";
import { useAutomation } from "../automations/use-automation.ts";
import { PermittedButton } from "../session/permitted-button.tsx";
import { viewerZone } from "../time/viewer-zone.ts";
import { Panel } from "../ui/page.tsx";
import { Pager } from "../ui/pager.tsx";
import { EmptyState, Loaded } from "../ui/states.tsx";
import { BackfillForm } from "./backfill-form.tsx";
import { BackfillProgress } from "./backfill-progress.tsx";
import { TickList } from "./tick-list.tsx";

const REFRESH_MS = 3000;
const PAGE_SIZE = 25;

/** The ticks of an earlier version's schedule count too. */
export function useHasTickLog(name: string): boolean {
  const hasSchedule = Boolean(useAutomation(name).data?.schedule);
  const latest = useQuery({
    queryKey: [...keys.ticks(name), "latest"],
    queryFn: () => api.listTicks(name, { limit: 1 }),
    enabled: !hasSchedule,
  });
  return hasSchedule || Boolean(latest.data?.data.length);
}

interface TickLogProps {
  name: string;
  /** For a keyed automation: the one key to show. */
  scheduleKey: string | undefined;
  cursor: string | undefined;
  onPage: (cursor: string | undefined) => void;
}

export function TickLog({ name, scheduleKey, cursor, onPage }: TickLogProps): ReactNode {
  const { schedule, state } = useAutomation(name).data ?? {};
  const [isBackfilling, { open, close }] = useDisclosure();
  const key = schedule?.keyed ? scheduleKey : undefined;
  const zone = schedule && !schedule.keyed ? findZone(schedule.timezone) : viewerZone;
  const query = useQuery({
    queryKey: [...keys.ticks(name), { key, cursor }],
    queryFn: () => api.listTicks(name, { limit: PAGE_SIZE, key, cursor }),
    refetchInterval: REFRESH_MS,
  });
  const backfill = schedule && (
    <PermittedButton
      permission="operate"
      variant="default"
      size="xs"
      disabledReason={state && whyNoRuns(state)}
      onClick={open}
    >
      Backfill
    </PermittedButton>
  );
  const description = `Why each scheduled time${key ? ` of ${key}` : ""} did or did not run, in ${zone.name}.`;
  return (
    <Panel title="Tick log" description={description} actions={backfill}>
      <BackfillProgress name={name} />
      <Loaded query={query}>
        {({ data }) =>
          data.length === 0 ? (
            <EmptyState title="No ticks" icon={IconClock}>
              No scheduled time has come lately.
            </EmptyState>
          ) : (
            <TickList ticks={data} zone={zone} />
          )
        }
      </Loaded>
      <Pager noun="ticks" cursor={cursor} next={query.data?.next_cursor} onChange={onPage} />
      <Modal opened={isBackfilling} onClose={close} title="Run past occurrences">
        <BackfillForm name={name} zone={zone} scheduleKey={schedule?.keyed ? (key ?? "") : undefined} onClose={close} />
      </Modal>
    </Panel>
  );
}
