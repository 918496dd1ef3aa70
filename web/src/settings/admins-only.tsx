import { IconLock } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { usePermission } from "../session/session.ts";
import { Panel } from "../ui/page.tsx";
import { EmptyState } from "../ui/states.tsx";

/** For what other roles may not even read. */
export function AdminsOnly({ children }: { children: ReactNode }): ReactNode {
  const { allowed, reason } = usePermission("administer");
  if (allowed) return children;
  return (
    <Panel>
      <EmptyState title="Only admins can see this" icon={IconLock} color="gray">
        {reason}
      </EmptyState>
    </Panel>
  );
}
