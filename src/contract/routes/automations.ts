import { z } from "zod";
import { automationJsonSchema } from "../../core/automation/schema.ts";
import { choice, integer } from "../../core/schema/fields.ts";
import { automationView, listedAutomationView, savedView, versionView } from "../automations.ts";
import { metricsQuery, metricsView } from "../metrics.ts";
import { pageQuery, pageView } from "../page.ts";
import { ticksQuery, tickView } from "../ticks.ts";
import { conditionHeaders, documentedAs, named, REQUEST_BYTES, saveHeaders } from "./fields.ts";
import { routesOf } from "./route.ts";

const deleteQuery = z.strictObject({
  cancel_runs: choice(["true", "false"])
    .optional()
    .describe("Cancel its active runs. Without this they make the answer 409."),
});

export const AUTOMATION_ROUTES = routesOf("automations", {
  listAutomations: {
    method: "GET",
    path: "/v1/automations",
    summary: "List automations",
    permission: "read",
    query: pageQuery,
    response: { 200: pageView(listedAutomationView) },
  },
  getAutomation: {
    method: "GET",
    path: "/v1/automations/:name",
    summary: "Read an automation",
    permission: "read",
    params: named,
    response: { 200: automationView },
  },
  saveDraft: {
    method: "PUT",
    path: "/v1/automations/:name",
    summary: "Save the draft",
    description: "An unfinished draft is saved too. To keep comments, send the text of the file as a JSON string.",
    permission: "edit",
    audit: "automation.saved",
    params: named,
    headers: saveHeaders,
    bodyLimit: REQUEST_BYTES.withAutomation,
    body: documentedAs(automationJsonSchema()),
    response: { 200: savedView },
  },
  deleteAutomation: {
    method: "DELETE",
    path: "/v1/automations/:name",
    summary: "Delete an automation",
    permission: "edit",
    audit: "automation.deleted",
    params: named,
    query: deleteQuery,
    headers: conditionHeaders,
    response: { 204: z.null().describe("It is deleted.") },
  },
  pauseAutomation: {
    method: "POST",
    path: "/v1/automations/:name/pause",
    summary: "Stop new runs",
    permission: "operate",
    audit: "automation.paused",
    params: named,
    headers: conditionHeaders,
    response: { 200: automationView },
  },
  resumeAutomation: {
    method: "POST",
    path: "/v1/automations/:name/resume",
    summary: "Take new runs again",
    permission: "operate",
    audit: "automation.resumed",
    params: named,
    headers: conditionHeaders,
    response: { 200: automationView },
  },
});

export const HISTORY_ROUTES = routesOf("automations", {
  listVersions: {
    method: "GET",
    path: "/v1/automations/:name/versions",
    summary: "List published versions",
    permission: "read",
    params: named,
    query: pageQuery,
    response: { 200: pageView(versionView) },
  },
  getVersion: {
    method: "GET",
    path: "/v1/automations/:name/versions/:version",
    summary: "Read a version",
    permission: "read",
    params: named.extend({ version: integer(1, 2 ** 31) }),
    response: { 200: versionView },
  },
  listTicks: {
    method: "GET",
    path: "/v1/automations/:name/ticks",
    summary: "List what became of each tick",
    permission: "read",
    params: named,
    query: ticksQuery,
    response: { 200: pageView(tickView) },
  },
});

export const METRICS_ROUTES = routesOf("automations", {
  getMetrics: {
    method: "GET",
    path: "/v1/automations/:name/metrics",
    summary: "Count an automation's runs",
    permission: "read",
    params: named,
    query: metricsQuery,
    response: { 200: metricsView },
  },
});
