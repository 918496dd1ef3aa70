// The one table of routes. The server, the client and the OpenAPI document are derived from it.

import { AUDIT_ROUTES, INVITATION_ROUTES, KEY_ROUTES, MEMBER_ROUTES, WORKSPACE_ROUTES } from "./access.ts";
import { AUTOMATION_ROUTES, HISTORY_ROUTES, METRICS_ROUTES } from "./automations.ts";
import { CALENDAR_FILE_ROUTES, CALENDAR_ROUTES } from "./calendars.ts";
import { PUBLISHING_ROUTES, REVISION_ROUTES } from "./drafts.ts";
import { EVENT_ROUTES, HOOK_ROUTES, SOURCE_ROUTES } from "./events.ts";
import { FORESIGHT_ROUTES } from "./foresight.ts";
import { POST_ROUTES } from "./posts.ts";
import { PUBLIC_PAGE_ROUTES } from "./public-pages.ts";
import { CONNECTION_ROUTES, SECRET_ROUTES, VARIABLE_ROUTES } from "./resources.ts";
import { BULK_ROUTES, RUN_ROUTES } from "./runs.ts";
import { BACKFILL_ROUTES, SCHEDULE_ROUTES, UPCOMING_ROUTES } from "./schedules.ts";
import { SERVICE_ROUTES } from "./service.ts";
import { LINK_ROUTES, SESSION_ROUTES } from "./session.ts";
import { GROUP_ROUTES, SSO_ROUTES } from "./single-sign-on.ts";
import { SUBJECT_ROUTES } from "./subjects.ts";
import { TOPIC_ROUTES } from "./topics.ts";

/** By name, which is also the client's method and OpenAPI's `operationId`. */
export const ROUTES = {
  ...AUTOMATION_ROUTES,
  ...HISTORY_ROUTES,
  ...METRICS_ROUTES,
  ...SCHEDULE_ROUTES,
  ...BACKFILL_ROUTES,
  ...UPCOMING_ROUTES,
  ...PUBLISHING_ROUTES,
  ...REVISION_ROUTES,
  ...RUN_ROUTES,
  ...BULK_ROUTES,
  ...EVENT_ROUTES,
  ...SUBJECT_ROUTES,
  ...SOURCE_ROUTES,
  ...POST_ROUTES,
  ...HOOK_ROUTES,
  ...FORESIGHT_ROUTES,
  ...SESSION_ROUTES,
  ...LINK_ROUTES,
  ...SSO_ROUTES,
  ...GROUP_ROUTES,
  ...WORKSPACE_ROUTES,
  ...AUDIT_ROUTES,
  ...MEMBER_ROUTES,
  ...INVITATION_ROUTES,
  ...KEY_ROUTES,
  ...SECRET_ROUTES,
  ...VARIABLE_ROUTES,
  ...CONNECTION_ROUTES,
  ...CALENDAR_ROUTES,
  ...CALENDAR_FILE_ROUTES,
  ...TOPIC_ROUTES,
  ...PUBLIC_PAGE_ROUTES,
  ...SERVICE_ROUTES,
};

export type Routes = typeof ROUTES;
