import { auditEntryView } from "../../../contract/access.ts";
import { pageQuery, pageView } from "../../../contract/page.ts";
import { formatInstant } from "../../../core/time/timestamp.ts";
import { pageRequest, viewPage } from "../../pages.ts";
import type { App, Services } from "../../services.ts";

const tags = ["workspaces"];

export function auditRoutes(app: App, { store: { read } }: Services): void {
  app.get(
    "/v1/audit",
    {
      config: { permission: "administer" },
      schema: {
        operationId: "listAudit",
        summary: "List who changed what",
        tags,
        querystring: pageQuery,
        response: { 200: pageView(auditEntryView) },
      },
    },
    async ({ workspaceId, query }) =>
      viewPage(await read.access.audit.list(workspaceId, pageRequest(query)), (entry) => ({
        ...entry,
        at: formatInstant(entry.at),
      })),
  );
}
