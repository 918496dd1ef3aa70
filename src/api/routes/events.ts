import { z } from "zod";
import {
  BATCH_TOO_LONG,
  type EffectView,
  type EventView,
  eventBatch,
  eventsQuery,
  eventView,
  missedEventsView,
  receiptsView,
  receiptView,
  replayedView,
  replayRequest,
  replayView,
} from "../../contract/events.ts";
import { pageView } from "../../contract/page.ts";
import { EFFECTS } from "../../core/event/effect.ts";
import { sentEvent } from "../../core/event/event.ts";
import { LIMITS } from "../../core/limits.ts";
import { refuseAt } from "../../core/problem.ts";
import { validOrThrow } from "../../core/schema/validate.ts";
import { formatInstant } from "../../core/time/timestamp.ts";
import { findEvent } from "../../engine/events/event-desk.ts";
import type { Effect, EventReads, StoredEvent } from "../../store/events.ts";
import { documentedAs } from "../bodies.ts";
import { pageRequest, viewPage } from "../pages.ts";
import type { App, Services } from "../services.ts";
import { automationOf, named } from "./named.ts";

const tags = ["events"];
const params = z.object({ id: z.string().describe("The event's id.") });
const EFFECTS_IN_A_LIST = 10;
const API = { type: "api", name: null } as const;

export function eventRoutes(app: App, { engine, store: { read } }: Services): void {
  app.post(
    "/v1/events",
    {
      bodyLimit: LIMITS.eventBatchBytes,
      config: { permission: "start", audit: "event.sent" },
      schema: {
        operationId: "sendEvents",
        summary: "Send an event, or a list of them, all or none",
        tags,
        body: documentedAs(z.union([sentEvent, eventBatch])),
        response: { 202: z.union([receiptView, receiptsView]) },
      },
    },
    async (request, reply) => {
      const { workspaceId, body } = request;
      const isBatch = Array.isArray(body);
      if (isBatch && body.length > LIMITS.eventsPerBatch) refuseAt([], "too_many_events", BATCH_TOO_LONG);
      const sent = isBatch ? validOrThrow(eventBatch, body) : [validOrThrow(sentEvent, body)];
      const receipts = await engine.events.send(
        sent.map(({ type, key, id, data = {} }) => ({
          type,
          key: key ?? null,
          id: id ?? undefined,
          data,
          workspaceId,
          source: API,
          lineage: [],
        })),
      );
      const data = receipts.map(({ id, isDuplicate }) => ({ id, duplicate: isDuplicate }));
      request.changes = [{ target: receipts[0]?.id ?? null, details: { events: receipts.length } }];
      reply.code(202);
      return isBatch ? { data } : data[0];
    },
  );

  app.get(
    "/v1/events",
    {
      config: { permission: "read" },
      schema: {
        operationId: "listEvents",
        summary: "List events",
        tags,
        querystring: eventsQuery,
        response: { 200: pageView(eventView) },
      },
    },
    async ({ workspaceId, query }) => {
      const page = await read.events.list({ workspaceId, type: query.type, key: query.key }, pageRequest(query));
      const items = await Promise.all(page.items.map((event) => viewEvent(read.events, event, EFFECTS_IN_A_LIST)));
      return viewPage({ ...page, items }, (view) => view);
    },
  );

  app.get(
    "/v1/events/:id",
    {
      config: { permission: "read" },
      schema: {
        operationId: "getEvent",
        summary: "Read an event, and what it did",
        tags,
        params,
        response: { 200: eventView },
      },
    },
    async ({ workspaceId, params: { id } }) =>
      viewEvent(read.events, await findEvent(read.events, workspaceId, id), LIMITS.pageSize),
  );

  app.post(
    "/v1/events/:id/replay",
    {
      config: { permission: "operate", audit: "event.replayed" },
      schema: {
        operationId: "replayEvent",
        summary: "Offer an event again to automations that it started no run of",
        tags,
        params,
        body: replayRequest,
        response: { 200: replayView },
      },
    },
    async ({ workspaceId, params: { id }, body }) => ({
      effects: (await engine.events.replay(workspaceId, id, body.automation)).map(viewEffect),
    }),
  );

  app.get(
    "/v1/automations/:name/missed-events",
    {
      config: { permission: "read" },
      schema: {
        operationId: "countMissedEvents",
        summary: "Count the events that came during pauses",
        tags,
        params: named,
        response: { 200: missedEventsView },
      },
    },
    async (request) => ({ count: await read.events.replayableCount((await automationOf(read, request)).id) }),
  );

  app.post(
    "/v1/automations/:name/missed-events/replay",
    {
      config: { permission: "operate", audit: "automation.events_replayed" },
      schema: {
        operationId: "replayMissedEvents",
        summary: "Replay the events that came during pauses, in order",
        tags,
        params: named,
        response: { 200: replayedView },
      },
    },
    async ({ workspaceId, params: { name } }) => ({
      outcomes: Object.fromEntries(await engine.events.replayMissed(workspaceId, name)),
    }),
  );
}

async function viewEvent(events: EventReads, event: StoredEvent, mostEffects: number): Promise<EventView> {
  const { seq, id, type, key, data, source, delivery } = event;
  const effects = await events.effects(seq, mostEffects);
  return {
    id,
    type,
    key,
    data,
    accepted_at: formatInstant(event.acceptedAt),
    source,
    is_delivered: delivery === null,
    effects: effects.map(viewEffect),
    effect_count: effects.length < mostEffects ? effects.length : await events.effectCount(seq),
    why_nothing: effects.length > 0 || delivery !== null ? null : whyNothing(event),
  };
}

function whyNothing({ key }: StoredEvent): string {
  const runs =
    key === null
      ? "without a key it can wake or cancel no run."
      : "no run with this key was waiting for it or cancels on it. An earlier run that has yet to reach such a wait will still take it.";
  return `No published automation started on this type, and ${runs}`;
}

function viewEffect({ outcome, automation, runId, detail }: Effect): EffectView {
  return { outcome, message: EFFECTS[outcome], automation, run_id: runId, detail };
}
