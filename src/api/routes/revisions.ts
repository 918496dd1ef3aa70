import type { REVISION_ROUTES } from "../../contract/routes/drafts.ts";
import { existingRevision } from "../../engine/automations/refusals.ts";
import { askedBy, etagOf } from "../etags.ts";
import { readGiven } from "../given.ts";
import type { Handlers } from "../handler.ts";
import { pageRequest, viewPage } from "../pages.ts";
import type { Services } from "../services.ts";
import { tasksOf } from "../tasks.ts";
import { viewAutomation, viewRevision } from "../views.ts";
import { automationOf } from "./named.ts";

export function revisionHandlers({ engine, tasks, store: { read } }: Services): Handlers<typeof REVISION_ROUTES> {
  return {
    listRevisions: async (request) => {
      const { id } = await automationOf(read, request);
      return viewPage(await read.revisions.list(id, pageRequest(request.query)), viewRevision);
    },

    getRevision: async (request) =>
      viewRevision(await existingRevision(read, await automationOf(read, request), request.params.revision)),

    compareRevisions: async (request) => {
      const automation = await automationOf(read, request);
      const [from, to] = [request.params.revision, request.query.to ?? automation.draftRevision];
      const before = await existingRevision(read, automation, from);
      const after = await existingRevision(read, automation, to);
      const diff = await tasksOf(tasks, request)("compare", {
        before,
        after,
        names: [`revision ${from}`, `revision ${to}`],
      });
      return { from, to, diff: diff.parse() };
    },

    setRevisionAside: async ({ workspaceId, params: { name }, body, caller, audit }) =>
      viewRevision(
        await engine.drafter.setAside(workspaceId, name, await readGiven(tasksOf(tasks, { caller }), body), {
          actor: caller.actor,
          audit: audit(({ revision }) => [{ target: name, details: { revision } }]),
        }),
      ),

    restoreRevision: async (request, reply) => {
      const { name, revision } = request.params;
      const audit = request.audit(() => [{ target: name, details: { revision } }]);
      const automation = await engine.drafter.restore(request.workspaceId, name, revision, askedBy(request, audit));
      reply.header("etag", etagOf(automation));
      return viewAutomation(automation);
    },

    discardDraft: async (request, reply) => {
      const asked = askedBy(request, request.audit());
      const automation = await engine.drafter.discard(request.workspaceId, request.params.name, asked);
      reply.header("etag", etagOf(automation));
      return viewAutomation(automation);
    },
  };
}
