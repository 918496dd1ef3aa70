import type { SubjectOrder } from "../../core/run/subject.ts";
import { withOwnSubject } from "../../core/run/subject.ts";
import type { StoredAutomation } from "../../store/automations.ts";
import type { Batch } from "../commit/batch.ts";
/** Gives an order the subject that its run would have on the live version. */
export function withSubject<Order extends SubjectOrder>(
  { catalog }: Batch,
  automation: StoredAutomation,
  order: Order,
): Order {
  if (catalog.liveVersion(automation).subject === undefined) return order;
  const { workspaceId, id: automationId, version } = automation;
  return withOwnSubject(order, catalog.contextOf({ workspaceId, automationId, version: version as number }));
}
