import { z } from "zod";
import { forecastRequest, forecastView } from "../../core/foresight/forecast.ts";
import { nextRequest, nextView } from "../../core/foresight/next.ts";
import { previewRequest, previewView } from "../../core/foresight/preview.ts";
import { automationField } from "../../core/foresight/question.ts";
import { stepTrialRequest, stepTrialView } from "../../core/foresight/step-trial.ts";
import { problemView } from "../../core/schema/problem-view.ts";
import { documentedAs, REQUEST_BYTES } from "./fields.ts";
import { routesOf } from "./route.ts";

export const FORESIGHT_ROUTES = routesOf("foresight", {
  check: {
    method: "POST",
    path: "/v1/check",
    summary: "Find what publishing would report",
    permission: "read",
    bodyLimit: REQUEST_BYTES.withAutomation,
    body: documentedAs(z.object({ automation: automationField })),
    response: { 200: z.object({ problems: z.array(problemView) }) },
  },
  next: {
    method: "POST",
    path: "/v1/next",
    summary: "List a schedule's next occurrences",
    permission: "read",
    bodyLimit: REQUEST_BYTES.withAutomation,
    body: documentedAs(nextRequest),
    response: { 200: nextView },
  },
  preview: {
    method: "POST",
    path: "/v1/preview",
    summary: "Take one run to its end on a simulated clock",
    permission: "read",
    bodyLimit: REQUEST_BYTES.withAutomation,
    body: documentedAs(previewRequest),
    response: { 200: previewView },
  },
  testStep: {
    method: "POST",
    path: "/v1/test-step",
    summary: "Send one action for real, with a preview's data",
    permission: "edit",
    audit: "step.tested",
    bodyLimit: REQUEST_BYTES.withAutomation,
    body: documentedAs(stepTrialRequest),
    response: { 200: stepTrialView },
  },
  forecast: {
    method: "POST",
    path: "/v1/forecast",
    summary: "Tell each tick's outcome over a period",
    permission: "read",
    bodyLimit: REQUEST_BYTES.withAutomation,
    body: documentedAs(forecastRequest),
    response: { 200: forecastView },
  },
});
