import { Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useState } from "react";
import { formatInstant } from "../../../src/core/time/timestamp.ts";
import type { WallTime } from "../../../src/core/time/units.ts";
import { DAY } from "../../../src/core/time/units.ts";
import type { Zone } from "../../../src/core/time/zone.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { TickList } from "../schedules/tick-list.tsx";
import { Panel } from "../ui/page.tsx";
import { Pager } from "../ui/pager.tsx";
import { Loaded } from "../ui/states.tsx";
import { dateInWords } from "./month-grid.tsx";
import { readStretchesInto } from "./use-logged-days.ts";

const PAGE_SIZE = 25;

/** What really happened on a day that has begun. */
export function PastDayPanel({ name, date, zone }: { name: string; date: WallTime; zone: Zone }): ReactNode {
  const [cursor, setCursor] = useState<string>();
  const [from, to] = [zone.instantOf(date), zone.instantOf(date + DAY)];
  const query = useQuery({
    queryKey: [...keys.ticks(name), "day", from, cursor],
    queryFn: async () => {
      const page = await api.listTicks(name, {
        from: formatInstant(from),
        to: formatInstant(to),
        limit: PAGE_SIZE,
        cursor,
      });
      return {
        ...page,
        data: [...page.data, ...(page.next_cursor === null ? await readStretchesInto(name, from) : [])],
      };
    },
  });
  return (
    <Panel title={`What happened on ${dateInWords(date)}`}>
      <Loaded query={query}>
        {({ data }) =>
          data.length > 0 ? (
            <TickList ticks={data} zone={zone} />
          ) : (
            <Text size="sm" c="dimmed" px="md" py="sm">
              The tick log has nothing for this day.
            </Text>
          )
        }
      </Loaded>
      <Pager noun="ticks" cursor={cursor} next={query.data?.next_cursor} onChange={setCursor} />
    </Panel>
  );
}
