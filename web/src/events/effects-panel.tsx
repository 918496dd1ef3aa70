import { Box } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { getRouteApi } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { EventView } from "../../../src/contract/events.ts";
import { plural } from "../../../src/core/wording.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { Panel } from "../ui/page.tsx";
import { Pager } from "../ui/pager.tsx";
import { Loaded } from "../ui/states.tsx";
import { Effects } from "./effects.tsx";

const PAGE_SIZE = 100;
const route = getRouteApi("/shell/events/$id");

export function EffectsPanel({ event, refreshMs }: { event: EventView; refreshMs: number }): ReactNode {
  const { id, effects, effect_count } = event;
  const { cursor } = route.useSearch();
  const navigate = route.useNavigate();
  const isPaged = effect_count > PAGE_SIZE;
  const query = useQuery({
    queryKey: [...keys.event(id), "effects", cursor],
    queryFn: () => api.listEffects(id, { limit: PAGE_SIZE, cursor }),
    enabled: isPaged,
    refetchInterval: refreshMs,
  });
  if (!isPaged) {
    return (
      <Panel title="What it did" isPadded>
        <Effects event={event} page={effects} />
      </Panel>
    );
  }
  return (
    <Panel title="What it did" description={`${plural(effect_count, "effect")}, the earliest first.`}>
      <Box p="md">
        <Loaded query={query}>{({ data }) => <Effects event={event} page={data} />}</Loaded>
      </Box>
      <Pager
        noun="effects"
        isOldestFirst
        cursor={cursor}
        next={query.data?.next_cursor}
        onChange={(other) => navigate({ to: "/events/$id", params: { id }, search: { cursor: other } })}
      />
    </Panel>
  );
}
