import { z } from "zod";
import { resourceName } from "../../core/resources/names.ts";
import { pageQuery, pageView } from "../page.ts";
import { optOutView, recipientAddress, topicRequest, topicView } from "../topics.ts";
import { resourceSaveHeaders } from "./fields.ts";
import { routesOf } from "./route.ts";

const topicName = z.object({ name: resourceName("marketing") });
const optOutName = topicName.extend({ address: recipientAddress });

export const TOPIC_ROUTES = routesOf("topics", {
  listTopics: {
    method: "GET",
    path: "/v1/topics",
    summary: "List the topics",
    permission: "read",
    query: pageQuery,
    response: { 200: pageView(topicView) },
  },
  getTopic: {
    method: "GET",
    path: "/v1/topics/:name",
    summary: "Read a topic",
    permission: "read",
    params: topicName,
    response: { 200: topicView },
  },
  setTopic: {
    method: "PUT",
    path: "/v1/topics/:name",
    summary: "Add or replace a topic",
    permission: "administer",
    audit: "topic.set",
    params: topicName,
    headers: resourceSaveHeaders,
    body: topicRequest,
    response: { 200: topicView },
  },
  deleteTopic: {
    method: "DELETE",
    path: "/v1/topics/:name",
    summary: "Delete a topic that no live version or active run needs",
    description: "Its opt-outs stay, and hold again for a new topic with its name.",
    permission: "administer",
    audit: "topic.deleted",
    params: topicName,
    response: { 204: z.null().describe("It is deleted.") },
  },
  listOptOuts: {
    method: "GET",
    path: "/v1/topics/:name/opt-outs",
    summary: "List who has opted out of a topic, the latest first",
    permission: "read",
    params: topicName,
    query: pageQuery.extend({ address: recipientAddress.optional().describe("Only this address's opt-out.") }),
    response: { 200: pageView(optOutView) },
  },
  setOptOut: {
    method: "PUT",
    path: "/v1/topics/:name/opt-outs/:address",
    summary: "Opt an address out of a topic",
    permission: "operate",
    audit: "topic.opted_out",
    params: optOutName,
    response: { 200: optOutView },
  },
  deleteOptOut: {
    method: "DELETE",
    path: "/v1/topics/:name/opt-outs/:address",
    summary: "Let an address get a topic's messages again",
    permission: "operate",
    audit: "topic.opted_in",
    params: optOutName,
    response: { 204: z.null().describe("It has no opt-out now.") },
  },
});
