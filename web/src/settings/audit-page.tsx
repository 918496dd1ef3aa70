import { IconHistory } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { getRouteApi } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { AuditEntryView } from "../../../src/contract/access.ts";
import { api } from "../api/client.ts";
import { keys } from "../api/keys.ts";
import { Time } from "../time/time.tsx";
import { type Column, DataTable, Remark } from "../ui/data-table.tsx";
import { TextLink } from "../ui/link.tsx";
import { PageHeading, Panel } from "../ui/page.tsx";
import { Pager } from "../ui/pager.tsx";
import { EmptyState, Loaded } from "../ui/states.tsx";
import { AdminsOnly } from "./admins-only.tsx";

const REFRESH_MS = 10_000;
const route = getRouteApi("/shell/settings/audit");

const COLUMNS: Column<AuditEntryView>[] = [
  { title: "What", width: "11rem", cell: ({ action }) => <b>{inWords(action)}</b> },
  { title: "When", width: "13.5rem", cell: ({ at }) => <Time at={at} relative="below" /> },
  {
    title: "Who",
    width: "24%",
    cell: ({ actor }) => (
      <>
        {actor.name}
        {actor.type === "key" && <Remark>API key</Remark>}
      </>
    ),
  },
  {
    title: "Details",
    cell: (entry) => (
      <>
        {targetOf(entry)}
        <Remark>
          {Object.entries(entry.details)
            .filter(([, value]) => value !== null)
            .map(([name, value]) => `${inWords(name)}: ${value}`)
            .join(" · ")}
        </Remark>
      </>
    ),
  },
];

export function AuditPage(): ReactNode {
  return (
    <>
      <PageHeading title="Audit log" description="Who changed what in this workspace, newest first." />
      <AdminsOnly>
        <Entries />
      </AdminsOnly>
    </>
  );
}

function Entries(): ReactNode {
  const { cursor } = route.useSearch();
  const navigate = route.useNavigate();
  const query = useQuery({
    queryKey: [...keys.audit, cursor],
    queryFn: () => api.listAudit({ cursor }),
    refetchInterval: REFRESH_MS,
  });
  return (
    <Panel>
      <Loaded query={query}>
        {({ data }) =>
          data.length === 0 ? (
            <EmptyState title="Nothing has been changed yet" icon={IconHistory} />
          ) : (
            <DataTable label="Audit log" columns={COLUMNS} rows={data} keyOf={({ id }) => id} />
          )
        }
      </Loaded>
      <Pager
        noun="entries"
        cursor={cursor}
        next={query.data?.next_cursor}
        onChange={(other) => navigate({ to: "/settings/audit", search: { cursor: other } })}
      />
    </Panel>
  );
}

/** "automation.published" reads "Automation published". */
function inWords(code: string): string {
  return code.charAt(0).toUpperCase() + code.slice(1).replace(/[._]/g, " ");
}

function targetOf({ action, target }: AuditEntryView): ReactNode {
  if (target === null) return null;
  if (action.startsWith("run.") && action !== "run.deleted" && target.startsWith("run_")) {
    return (
      <TextLink underline="always" to="/runs/$id" params={{ id: target }}>
        {target}
      </TextLink>
    );
  }
  if (!action.startsWith("automation.") || action === "automation.deleted") return target;
  return (
    <TextLink underline="always" to="/automations/$name" params={{ name: target }}>
      {target}
    </TextLink>
  );
}
