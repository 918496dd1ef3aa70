import { z } from "zod";
import { routesOf } from "./route.ts";

const healthView = z.object({ status: z.literal("ok") });
const text = { description: "In Prometheus's text format.", content: { "text/plain": { schema: z.string() } } };

export const SERVICE_ROUTES = routesOf("service", {
  getHealth: {
    method: "GET",
    path: "/healthz",
    summary: "Whether the process answers",
    permission: "public",
    response: { 200: healthView },
  },
  getReadiness: {
    method: "GET",
    path: "/readyz",
    summary: "Whether the database takes writes",
    permission: "public",
    response: { 200: healthView },
  },
  getOpenApi: {
    method: "GET",
    path: "/openapi.json",
    summary: "This document",
    permission: "public",
    response: { 200: z.unknown() },
  },
  getPrometheusMetrics: {
    method: "GET",
    path: "/metrics",
    summary: "Metrics for Prometheus",
    permission: "read",
    response: { 200: text },
  },
});
