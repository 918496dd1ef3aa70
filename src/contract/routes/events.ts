import { z } from "zod";
import { sentEvent } from "../../core/event/event.ts";
import { LIMITS } from "../../core/limits.ts";
import { sourceSchema } from "../../core/sources/source.ts";
import {
  effectView,
  eventBatch,
  eventFilter,
  eventsQuery,
  eventView,
  missedEventsView,
  receiptsView,
  receiptView,
  replayedView,
  replayRequest,
  replayView,
} from "../events.ts";
import { countView } from "../filter.ts";
import { pageQuery, pageView } from "../page.ts";
import { hookView, sourceView } from "../sources.ts";
import { documentedAs, named, resourceSaveHeaders } from "./fields.ts";
import { routesOf } from "./route.ts";

const eventId = z.object({ id: z.string().describe("The event's id.") });
const sourceName = z.object({ name: z.string().describe("The webhook source's name.") });

export const EVENT_ROUTES = routesOf("events", {
  sendEvents: {
    method: "POST",
    path: "/v1/events",
    summary: "Send an event, or a list of them, all or none",
    permission: "start",
    audit: "event.sent",
    bodyLimit: LIMITS.eventBatchBytes,
    body: documentedAs(z.union([sentEvent, eventBatch])),
    response: { 202: z.union([receiptView, receiptsView]) },
  },
  listEvents: {
    method: "GET",
    path: "/v1/events",
    summary: "List events",
    permission: "read",
    query: eventsQuery,
    response: { 200: pageView(eventView) },
  },
  countEvents: {
    method: "GET",
    path: "/v1/event-count",
    summary: "Count the events that match a filter",
    permission: "read",
    query: eventFilter,
    response: { 200: countView },
  },
  getEvent: {
    method: "GET",
    path: "/v1/events/:id",
    summary: "Read an event, and what it did",
    permission: "read",
    params: eventId,
    response: { 200: eventView },
  },
  listEffects: {
    method: "GET",
    path: "/v1/events/:id/effects",
    summary: "List all that an event did",
    permission: "read",
    params: eventId,
    query: pageQuery,
    response: { 200: pageView(effectView, "Oldest first.") },
  },
  replayEvent: {
    method: "POST",
    path: "/v1/events/:id/replay",
    summary: "Offer an event again to automations that it started no run of",
    permission: "operate",
    audit: "event.replayed",
    params: eventId,
    body: replayRequest,
    response: { 200: replayView },
  },
  countMissedEvents: {
    method: "GET",
    path: "/v1/automations/:name/missed-events",
    summary: "Count the events that came during pauses",
    permission: "read",
    params: named,
    response: { 200: missedEventsView },
  },
  replayMissedEvents: {
    method: "POST",
    path: "/v1/automations/:name/missed-events/replay",
    summary: "Replay the events that came during pauses, in order",
    permission: "operate",
    audit: "automation.events_replayed",
    params: named,
    response: { 200: replayedView },
  },
});

/** Even reading takes an admin, because a source's address is what lets a sender in. */
export const SOURCE_ROUTES = routesOf("sources", {
  listSources: {
    method: "GET",
    path: "/v1/sources",
    summary: "List webhook sources",
    permission: "administer",
    query: pageQuery,
    response: { 200: pageView(sourceView) },
  },
  getSource: {
    method: "GET",
    path: "/v1/sources/:name",
    summary: "Read a webhook source",
    permission: "administer",
    params: sourceName,
    response: { 200: sourceView },
  },
  saveSource: {
    method: "PUT",
    path: "/v1/sources/:name",
    summary: "Create or change a webhook source",
    permission: "administer",
    audit: "source.saved",
    params: sourceName,
    headers: resourceSaveHeaders,
    body: documentedAs<unknown>(sourceSchema),
    response: { 200: sourceView },
  },
  renewSource: {
    method: "POST",
    path: "/v1/sources/:name/renew",
    summary: "Give a webhook source a new address",
    permission: "administer",
    audit: "source.renewed",
    params: sourceName,
    response: { 200: sourceView },
  },
  deleteSource: {
    method: "DELETE",
    path: "/v1/sources/:name",
    summary: "Delete a webhook source",
    permission: "administer",
    audit: "source.deleted",
    params: sourceName,
    response: { 204: z.null().describe("It is deleted.") },
  },
});

export const HOOK_ROUTES = routesOf("sources", {
  postHook: {
    method: "POST",
    path: "/v1/hooks/:token",
    summary: "Post to a webhook source",
    permission: "public",
    params: z.object({ token: z.string() }),
    consumes: ["application/json", "application/x-www-form-urlencoded", "multipart/form-data"],
    bodyLimit: LIMITS.postBytes,
    body: z.unknown().describe("The sender's own JSON or form."),
    description: "A provider's source answers 200, and a handshake gets 200 with its own text.",
    response: { 202: hookView },
  },
  greetHook: {
    method: "GET",
    path: "/v1/hooks/:token",
    summary: "Make a sender's handshake with a webhook source",
    permission: "public",
    params: z.object({ token: z.string() }),
    response: { 200: { description: "The source's answer.", content: { "text/plain": { schema: z.string() } } } },
  },
});
