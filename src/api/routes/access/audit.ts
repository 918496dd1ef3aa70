import type { AUDIT_ROUTES } from "../../../contract/routes/access.ts";
import { formatInstant } from "../../../core/time/timestamp.ts";
import type { Handlers } from "../../handler.ts";
import { pageRequest, viewPage } from "../../pages.ts";
import type { Services } from "../../services.ts";

export function auditHandlers({ store: { read } }: Services): Handlers<typeof AUDIT_ROUTES> {
  return {
    listAudit: async ({ workspaceId, query }) =>
      viewPage(await read.access.audit.list(workspaceId, pageRequest(query)), (entry) => ({
        ...entry,
        at: formatInstant(entry.at),
      })),
  };
}
