import type { Change } from "../../access/audit.ts";
import type { PublishView } from "../../contract/automations.ts";
import type { PUBLISHING_ROUTES } from "../../contract/routes/drafts.ts";
import type { Published } from "../../engine/automations/publisher.ts";
import { askedBy, etagOf } from "../etags.ts";
import { readAllGiven } from "../given.ts";
import type { Handlers } from "../handler.ts";
import type { Services } from "../services.ts";
import { type RunTask, tasksOf } from "../tasks.ts";
import { viewPublished } from "../views.ts";

export function publishingHandlers({ engine, tasks }: Services): Handlers<typeof PUBLISHING_ROUTES> {
  return {
    publishDraft: async (request, reply) => {
      const published = await engine.publisher.publish(
        request.workspaceId,
        request.params.name,
        askedBy(
          request,
          request.audit((one) => publications([one])),
          tasksOf(tasks, request),
        ),
      );
      reply.header("etag", etagOf(published.automation));
      return viewPublished(published);
    },

    publishAll: async (request) => {
      const { automations, dry_run = false } = request.body;
      const run = tasksOf(tasks, request);
      const asked = askedBy(request, request.audit(publications), run);
      const all = await engine.publisher.publishAll(
        request.workspaceId,
        await readAllGiven(run, automations),
        dry_run,
        asked,
      );
      const answer: PublishView = { dry_run, automations: [] };
      for (const published of all) {
        answer.automations.push({ ...viewPublished(published), diff: await differenceFromLive(run, published) });
      }
      return answer;
    },
  };
}

export function publications(all: Published[]): Change[] {
  return all
    .filter(({ change }) => change !== "unchanged")
    .map(({ automation: { name, version }, change }) => ({
      target: name,
      details: { version, ...(change === "comments" && { comments_only: true }) },
    }));
}

async function differenceFromLive(
  run: RunTask,
  { automation: { name }, change, compared }: Published,
): Promise<string | null> {
  if (compared === undefined) return null;
  if (change === "unchanged" || change === "comments") return "";
  const [before, after] = compared;
  return (await run("compare", { before, after, names: [`${name} (live)`, `${name} (new)`] })).parse();
}
