import { z } from "zod";
import { runSummaryView, runView, stepView } from "../../core/run/view.ts";
import { key } from "../../core/schema/fields.ts";
import { bulkJobView, bulkRequest } from "../bulk.ts";
import { countView } from "../filter.ts";
import { pageQuery, pageView } from "../page.ts";
import {
  runFilter,
  runsQuery,
  startRequest,
  upgradeRequest,
  wakeRequest,
  wakeWarningsQuery,
  wakeWarningsView,
} from "../runs.ts";
import { named } from "./fields.ts";
import { routesOf } from "./route.ts";

const runId = z.object({ id: z.string().describe("The run's id.") });
const startHeaders = z.object({
  "idempotency-key": key.optional().describe("A request that repeats it gets the run that the first one started."),
});
const jobId = z.object({ id: z.string().describe("The bulk job's id.") });
const jobHeaders = z.object({
  "idempotency-key": key.optional().describe("A request that repeats it gets the job that the first one started."),
});
const csv = { description: "One row for each run, newest first.", content: { "text/csv": { schema: z.unknown() } } };

export const RUN_ROUTES = routesOf("runs", {
  startRun: {
    method: "POST",
    path: "/v1/automations/:name/runs",
    summary: "Start a run",
    permission: "start",
    audit: "run.started",
    keepsIdempotencyKey: true,
    params: named,
    headers: startHeaders,
    body: startRequest,
    response: { 202: runView },
  },
  listRuns: {
    method: "GET",
    path: "/v1/runs",
    summary: "List runs",
    permission: "read",
    query: runsQuery,
    response: { 200: pageView(runSummaryView) },
  },
  countRuns: {
    method: "GET",
    path: "/v1/run-count",
    summary: "Count the runs that match a filter",
    permission: "read",
    query: runFilter,
    response: { 200: countView },
  },
  getRun: {
    method: "GET",
    path: "/v1/runs/:id",
    summary: "Read a run and its steps",
    permission: "read",
    params: runId,
    response: { 200: runView },
  },
  listSteps: {
    method: "GET",
    path: "/v1/runs/:id/steps",
    summary: "List all of a run's steps",
    permission: "read",
    params: runId,
    query: pageQuery,
    response: { 200: pageView(stepView, "Oldest first.") },
  },
  cancelRun: {
    method: "POST",
    path: "/v1/runs/:id/cancel",
    summary: "Cancel an active run",
    permission: "operate",
    audit: "run.cancelled",
    params: runId,
    response: { 200: runView },
  },
  retryRun: {
    method: "POST",
    path: "/v1/runs/:id/retry",
    summary: "Retry a failed or cancelled run from where it stopped",
    permission: "operate",
    audit: "run.retried",
    params: runId,
    response: { 200: runView },
  },
  upgradeRun: {
    method: "POST",
    path: "/v1/runs/:id/upgrade",
    summary: "Move a run to the live version",
    permission: "operate",
    audit: "run.upgraded",
    params: runId,
    body: upgradeRequest,
    response: { 200: runView },
  },
  startRunAgain: {
    method: "POST",
    path: "/v1/runs/:id/start-again",
    summary: "Start a new run of the live version, with a finished run's data and key",
    permission: "operate",
    audit: "run.started",
    keepsIdempotencyKey: true,
    params: runId,
    headers: startHeaders,
    response: { 202: runView },
  },
  getWakeWarnings: {
    method: "GET",
    path: "/v1/runs/:id/wake-warnings",
    summary: "Check a wake time against the run's window",
    permission: "operate",
    params: runId,
    query: wakeWarningsQuery,
    response: { 200: wakeWarningsView },
  },
  wakeRun: {
    method: "POST",
    path: "/v1/runs/:id/wake",
    summary: "Wake a waiting run, or move its wake time",
    permission: "operate",
    audit: "run.woken",
    params: runId,
    body: wakeRequest,
    response: { 200: runView },
  },
});

export const BULK_ROUTES = routesOf("runs", {
  startBulkJob: {
    method: "POST",
    path: "/v1/bulk",
    summary: "Cancel, retry, wake or upgrade every run that matches a filter",
    permission: "operate",
    audit: "bulk.started",
    keepsIdempotencyKey: true,
    headers: jobHeaders,
    body: bulkRequest,
    response: { 200: bulkJobView, 202: bulkJobView },
  },
  listBulkJobs: {
    method: "GET",
    path: "/v1/bulk",
    summary: "List bulk jobs",
    permission: "read",
    query: pageQuery,
    response: { 200: pageView(bulkJobView) },
  },
  getBulkJob: {
    method: "GET",
    path: "/v1/bulk/:id",
    summary: "Read a bulk job's progress",
    permission: "read",
    params: jobId,
    response: { 200: bulkJobView },
  },
  stopBulkJob: {
    method: "POST",
    path: "/v1/bulk/:id/stop",
    summary: "Stop a bulk job where it is",
    permission: "operate",
    audit: "bulk.stopped",
    params: jobId,
    response: { 200: bulkJobView },
  },
  exportRuns: {
    method: "GET",
    path: "/v1/runs.csv",
    summary: "Export runs as CSV",
    permission: "read",
    query: runFilter,
    response: { 200: csv },
  },
});
