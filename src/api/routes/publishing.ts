import { setImmediate as yieldTurn } from "node:timers/promises";
import type { Change } from "../../access/audit.ts";
import { type PublishView, publishedView, publishRequest, publishView } from "../../contract/automations.ts";
import { LIMITS } from "../../core/limits.ts";
import { differenceOf } from "../../document/difference.ts";
import type { Published } from "../../engine/publisher.ts";
import { conditionHeaders, etagOf, expectationOf } from "../etags.ts";
import type { App, Services } from "../services.ts";
import { viewPublished } from "../views.ts";
import { named } from "./named.ts";

const tags = ["automations"];

export function publishingRoutes(app: App, { engine }: Services): void {
  app.post(
    "/v1/automations/:name/publish",
    {
      config: { permission: "edit", audit: "automation.published" },
      schema: {
        operationId: "publishDraft",
        summary: "Publish the draft",
        tags,
        params: named,
        headers: conditionHeaders,
        response: { 200: publishedView },
      },
    },
    async (request, reply) => {
      const published = await engine.publisher.publish(
        request.workspaceId,
        request.params.name,
        expectationOf(request),
      );
      request.changes = changesOf([published]);
      reply.header("etag", etagOf(published.automation));
      return viewPublished(published);
    },
  );

  app.post(
    "/v1/publish",
    {
      bodyLimit: LIMITS.publishBytes,
      config: { permission: "edit", audit: "automation.published" },
      schema: {
        operationId: "publishAll",
        summary: "Save and publish several, all or none",
        tags,
        body: publishRequest,
        response: { 200: publishView },
      },
    },
    async (request) => {
      const { automations, dry_run = false } = request.body;
      const all = await engine.publisher.publishAll(request.workspaceId, automations, dry_run);
      request.changes = dry_run ? [] : changesOf(all);
      const answer: PublishView = { dry_run, automations: [] };
      for (const published of all) {
        answer.automations.push({ ...viewPublished(published), diff: dry_run ? differenceFromLive(published) : null });
        await yieldTurn();
      }
      return answer;
    },
  );
}

function changesOf(all: Published[]): Change[] {
  return all
    .filter(({ change }) => change !== "unchanged")
    .map(({ automation: { name, version } }) => ({ target: name, details: { version } }));
}

function differenceFromLive({ automation: { name, draft }, change, replaced }: Published): string {
  return change === "unchanged" ? "" : differenceOf(replaced, draft, [`${name} (live)`, `${name} (new)`]);
}
