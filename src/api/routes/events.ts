import { BATCH_TOO_LONG, type EventView, eventBatch, type ReceiptView } from "../../contract/events.ts";
import type { EVENT_ROUTES } from "../../contract/routes/events.ts";
import { contentOf, sentEvent } from "../../core/event/event.ts";
import { LIMITS } from "../../core/limits.ts";
import { refuseAt } from "../../core/problem.ts";
import { validOrThrow } from "../../core/schema/validate.ts";
import { findEvent } from "../../engine/events/event-service.ts";
import type { StoredEvent } from "../../store/events.ts";
import { viewEffects, viewEvents } from "../event-views.ts";
import type { Handlers } from "../handler.ts";
import { pageRequest, viewCount, viewPage } from "../pages.ts";
import { trailOf } from "../run-views.ts";
import type { Services } from "../services.ts";
import { automationOf } from "./named.ts";

const EFFECTS_IN_A_LIST = 10;

export function eventHandlers({ engine, store: { read } }: Services): Handlers<typeof EVENT_ROUTES> {
  return {
    sendEvents: async (request) => {
      const { workspaceId, body, audit, session } = request;
      const source: StoredEvent["source"] = session
        ? { type: "person", name: session.person.email }
        : { type: "api", name: null };
      const isBatch = Array.isArray(body);
      if (isBatch && body.length > LIMITS.eventsPerBatch) refuseAt([], "too_many_events", BATCH_TOO_LONG);
      const sent = isBatch ? validOrThrow(eventBatch, body) : [validOrThrow(sentEvent, body)];
      const receipts = await engine.events.send(
        sent.map((each) => Object.assign(contentOf(each), { workspaceId, source, lineage: [] })),
        audit((all) => [{ target: all[0]?.id ?? null, details: { events: all.length } }]),
      );
      const data = receipts.map(({ id, isDuplicate }) => ({ id, duplicate: isDuplicate }));
      return isBatch ? { data } : (data[0] as ReceiptView);
    },

    listEvents: async ({ workspaceId, query: { limit, cursor, ...filter } }) => {
      const page = await read.events.list({ workspaceId, ...filter }, pageRequest({ limit, cursor }));
      const items = await viewEvents(read, page.items, EFFECTS_IN_A_LIST);
      return viewPage({ ...page, items }, (view) => view);
    },

    countEvents: async ({ workspaceId, query }) =>
      viewCount((most) => read.events.countUpTo({ workspaceId, ...query }, most)),

    getEvent: async ({ workspaceId, params: { id } }) => {
      const event = await findEvent(read.events, workspaceId, id);
      return (await viewEvents(read, [event], LIMITS.pageSize))[0] as EventView;
    },

    listEffects: async ({ workspaceId, params: { id }, query }) => {
      const event = await findEvent(read.events, workspaceId, id);
      const { limit, before: cursor } = pageRequest(query);
      const { items, next } = await read.events.effects(event.seq, limit, cursor);
      return viewPage({ items: await viewEffects(trailOf(read), event, items), next }, (view) => view);
    },

    replayEvent: async ({ workspaceId, params: { id }, body, audit }) => {
      const event = await findEvent(read.events, workspaceId, id);
      const effects = await engine.events.replay(workspaceId, id, body.automation, audit());
      return { effects: await viewEffects(trailOf(read), event, effects) };
    },

    countMissedEvents: async (request) => ({
      count: await read.events.replayableCount((await automationOf(read, request)).id),
    }),

    replayMissedEvents: async ({ workspaceId, params: { name }, audit }) => ({
      outcomes: Object.fromEntries(await engine.events.replayMissed(workspaceId, name, audit())),
    }),
  };
}
