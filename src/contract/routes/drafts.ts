import { z } from "zod";
import { LIMITS } from "../../core/limits.ts";
import { integer } from "../../core/schema/fields.ts";
import {
  automationView,
  differenceView,
  publishedView,
  publishRequest,
  publishView,
  revisionView,
  writtenField,
} from "../automations.ts";
import { pageQuery, pageView } from "../page.ts";
import { conditionHeaders, named, REQUEST_BYTES } from "./fields.ts";
import { routesOf } from "./route.ts";

const revisionNumber = integer(1, 2 ** 31);
const numbered = named.extend({ revision: revisionNumber });

export const PUBLISHING_ROUTES = routesOf("automations", {
  publishDraft: {
    method: "POST",
    path: "/v1/automations/:name/publish",
    summary: "Publish the draft",
    permission: "edit",
    audit: "automation.published",
    params: named,
    headers: conditionHeaders,
    response: { 200: publishedView },
  },
  publishAll: {
    method: "POST",
    path: "/v1/publish",
    summary: "Publish several, all or none",
    description: "Each becomes its automation's draft too, unless the draft has unpublished edits.",
    permission: "edit",
    audit: "automation.published",
    bodyLimit: LIMITS.publishBytes,
    body: publishRequest,
    response: { 200: publishView },
  },
});

export const REVISION_ROUTES = routesOf("automations", {
  listRevisions: {
    method: "GET",
    path: "/v1/automations/:name/revisions",
    summary: "List the draft's saved revisions",
    permission: "read",
    params: named,
    query: pageQuery,
    response: { 200: pageView(revisionView) },
  },
  getRevision: {
    method: "GET",
    path: "/v1/automations/:name/revisions/:revision",
    summary: "Read a revision",
    permission: "read",
    params: numbered,
    response: { 200: revisionView },
  },
  compareRevisions: {
    method: "GET",
    path: "/v1/automations/:name/revisions/:revision/diff",
    summary: "Compare a revision with another",
    permission: "read",
    params: numbered,
    query: z.strictObject({ to: revisionNumber.optional().describe("Default: the draft.") }),
    response: { 200: differenceView },
  },
  setRevisionAside: {
    method: "POST",
    path: "/v1/automations/:name/revisions",
    summary: "Keep work as a revision, and leave the draft as it is",
    permission: "edit",
    audit: "automation.set_aside",
    params: named,
    bodyLimit: REQUEST_BYTES.withAutomation,
    body: writtenField,
    response: { 200: revisionView },
  },
  restoreRevision: {
    method: "POST",
    path: "/v1/automations/:name/revisions/:revision/restore",
    summary: "Save a revision as the draft",
    permission: "edit",
    audit: "automation.restored",
    params: numbered,
    headers: conditionHeaders,
    response: { 200: automationView },
  },
  discardDraft: {
    method: "DELETE",
    path: "/v1/automations/:name/draft",
    summary: "Save the live version as the draft",
    permission: "edit",
    audit: "automation.discarded",
    params: named,
    headers: conditionHeaders,
    response: { 200: automationView },
  },
});
