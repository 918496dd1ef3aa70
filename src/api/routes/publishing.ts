import type { Change } from "../../access/audit.ts";
import type { PublishView } from "../../contract/automations.ts";
import type { PUBLISHING_ROUTES } from "../../contract/routes/drafts.ts";
import type { Deployed, Published } from "../../engine/automations/publisher.ts";
import type { StoredAutomation } from "../../store/automations.ts";
import { askedBy, etagOf } from "../etags.ts";
import { readAllGiven } from "../given.ts";
import type { Handlers } from "../handler.ts";
import type { Services } from "../services.ts";
import { type RunTask, tasksOf } from "../tasks.ts";
import { viewAutomation, viewPublished } from "../views.ts";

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
      const { automations, dry_run = false, owner, prune, take_over } = request.body;
      const run = tasksOf(tasks, request);
      const asked = askedBy(request, request.audit(changesOfDeploy), run);
      const { published: all, retired } = await engine.publisher.publishAll(
        request.workspaceId,
        await readAllGiven(run, automations),
        { isDryRun: dry_run, owner, prune, takeOver: take_over },
        asked,
      );
      const answer: PublishView = {
        dry_run,
        automations: [],
        retired: retired.map(({ automation, activeRuns }) => ({
          ...viewAutomation(automation),
          active_runs: activeRuns,
        })),
      };
      for (const published of all) {
        answer.automations.push({
          ...viewPublished(published),
          owner_changed: published.hasMoved === true,
          diff: await differenceFromLive(run, published),
        });
      }
      return answer;
    },
  };
}

function changesOfDeploy({ published, retired }: Deployed): Change[] {
  const entry = (action: string, { name, owner }: StoredAutomation): Change => ({
    action,
    target: name,
    details: { owner },
  });
  return [
    ...publications(published),
    ...published
      .filter(({ hasMoved }) => hasMoved)
      .map(({ automation }) => entry("automation.owner_changed", automation)),
    ...retired.map(({ automation }) => entry("automation.retired", automation)),
  ];
}

function publications(all: Published[]): Change[] {
  return all
    .filter(({ change }) => change !== "unchanged")
    .map(({ automation: { name, version, owner }, change }) => ({
      target: name,
      details: { version, ...(owner !== null && { owner }), ...(change === "comments" && { comments_only: true }) },
    }));
}

async function differenceFromLive(
  run: RunTask,
  { automation: { name }, change, compared }: Published,
): Promise<string | null> {
  if (compared === undefined) return null;
  if (change !== "created" && change !== "updated") return "";
  const [before, after] = compared;
  return (await run("compare", { before, after, names: [`${name} (live)`, `${name} (new)`] })).parse();
}
