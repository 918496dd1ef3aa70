import { z } from "zod";
import type { TOPIC_ROUTES } from "../../contract/routes/topics.ts";
import type { OptOutView, TopicView } from "../../contract/topics.ts";
import { formatDuration } from "../../core/time/duration.ts";
import { formatInstant } from "../../core/time/timestamp.ts";
import type { Instant } from "../../core/time/units.ts";
import type { TopicSettings } from "../../core/topics/topic.ts";
import { existingResource } from "../../engine/resources/resources.ts";
import type { Recipient } from "../../store/recipients.ts";
import type { StoredResource } from "../../store/resources.ts";
import { expectationOf } from "../etags.ts";
import type { Handlers, RouteRequest } from "../handler.ts";
import { pageRequest, pageRequestBy, viewPage } from "../pages.ts";
import type { Services } from "../services.ts";
import { viewNameAndDates } from "../views.ts";

const optOutCursor = z.tuple([z.int(), z.string().regex(/^\w+$/)]);

function viewTopic(stored: StoredResource): TopicView {
  const { title, cap } = stored.plain as TopicSettings;
  return { ...viewNameAndDates(stored), title, cap: cap && { limit: cap.limit, per: formatDuration(cap.perMs) } };
}

function viewOptOut({ id, address, optedOutAt }: Recipient): OptOutView {
  return { id, address, opted_out_at: formatInstant(optedOutAt as Instant) };
}

export function topicHandlers({ engine, store: { read } }: Services): Handlers<typeof TOPIC_ROUTES> {
  const existingTopic = (workspaceId: number, name: string): Promise<StoredResource> =>
    existingResource(read, { workspaceId, kind: "topic", name });

  async function setOptOut(
    { workspaceId, params: { name, address }, audit }: RouteRequest<typeof TOPIC_ROUTES.deleteOptOut>,
    isOptedOut: boolean,
  ): Promise<Recipient> {
    await existingTopic(workspaceId, name);
    // The log is never erased, so it gets no address.
    const entry = audit<Recipient>(({ id }) => [{ target: name, details: { opt_out: id } }]);
    return engine.topics.setOptOut({ workspaceId, topic: name, address }, isOptedOut, entry);
  }

  return {
    listTopics: async ({ workspaceId, query }) =>
      viewPage(await read.resources.list(workspaceId, "topic", pageRequest(query)), viewTopic),
    getTopic: async ({ workspaceId, params: { name } }) => viewTopic(await existingTopic(workspaceId, name)),
    setTopic: async ({ workspaceId, params: { name }, headers, body: { title = name, cap }, audit }) => {
      const settings = { title, cap: cap ? { limit: cap.limit, perMs: cap.per } : null };
      return viewTopic(await engine.topics.set(workspaceId, name, settings, expectationOf({ headers }), audit()));
    },
    deleteTopic: ({ workspaceId, params: { name }, audit }) => engine.topics.delete(workspaceId, name, audit()),
    listOptOuts: async ({ workspaceId, params: { name }, query: { address, ...query } }) => {
      await existingTopic(workspaceId, name);
      if (address === undefined)
        return viewPage(
          await read.recipients.optOuts(workspaceId, name, pageRequestBy(optOutCursor, query)),
          viewOptOut,
        );
      const found = await engine.topics.findOptOut({ workspaceId, topic: name, address });
      return viewPage({ items: found ? [found] : [], next: null }, viewOptOut);
    },
    setOptOut: async (request) => viewOptOut(await setOptOut(request, true)),
    deleteOptOut: async (request) => void (await setOptOut(request, false)),
  };
}
