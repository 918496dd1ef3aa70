import type { Routes } from "../../contract/routes/routes.ts";
import type { Handlers } from "../handler.ts";
import type { Services } from "../services.ts";
import { auditHandlers } from "./access/audit.ts";
import { groupHandlers } from "./access/groups.ts";
import { invitationHandlers } from "./access/invitations.ts";
import { keyHandlers } from "./access/keys.ts";
import { linkHandlers } from "./access/links.ts";
import { memberHandlers } from "./access/members.ts";
import { sessionHandlers } from "./access/session.ts";
import { ssoHandlers } from "./access/single-sign-on.ts";
import { workspaceHandlers } from "./access/workspaces.ts";
import { automationHandlers } from "./automations.ts";
import { backfillHandlers } from "./backfills.ts";
import { bulkHandlers } from "./bulk.ts";
import { calendarFileHandlers } from "./calendar-files.ts";
import { calendarHandlers } from "./calendars.ts";
import { connectionHandlers } from "./connections.ts";
import { eventHandlers } from "./events.ts";
import { foresightHandlers } from "./foresight.ts";
import { historyHandlers } from "./history.ts";
import { hookHandlers } from "./hooks.ts";
import { metricsHandlers } from "./metrics.ts";
import { postHandlers } from "./posts.ts";
import { publicPageHandlers } from "./public-pages.ts";
import { publishingHandlers } from "./publishing.ts";
import { revisionHandlers } from "./revisions.ts";
import { runHandlers } from "./runs.ts";
import { scheduleHandlers } from "./schedules.ts";
import { secretHandlers } from "./secrets.ts";
import { serviceHandlers } from "./service.ts";
import { sourceHandlers } from "./sources.ts";
import { subjectHandlers } from "./subjects.ts";
import { topicHandlers } from "./topics.ts";
import { upcomingHandlers } from "./upcoming.ts";
import { variableHandlers } from "./variables.ts";

export function allHandlers(services: Services): Handlers<Routes> {
  return {
    ...automationHandlers(services),
    ...historyHandlers(services),
    ...metricsHandlers(services),
    ...scheduleHandlers(services),
    ...backfillHandlers(services),
    ...upcomingHandlers(services),
    ...publishingHandlers(services),
    ...revisionHandlers(services),
    ...runHandlers(services),
    ...bulkHandlers(services),
    ...eventHandlers(services),
    ...subjectHandlers(services),
    ...sourceHandlers(services),
    ...postHandlers(services),
    ...hookHandlers(services),
    ...foresightHandlers(services),
    ...sessionHandlers(services),
    ...linkHandlers(services),
    ...ssoHandlers(services),
    ...groupHandlers(services),
    ...workspaceHandlers(services),
    ...auditHandlers(services),
    ...memberHandlers(services),
    ...invitationHandlers(services),
    ...keyHandlers(services),
    ...secretHandlers(services),
    ...variableHandlers(services),
    ...connectionHandlers(services),
    ...calendarHandlers(services),
    ...calendarFileHandlers(services),
    ...topicHandlers(services),
    ...publicPageHandlers(services),
    ...serviceHandlers(services),
  };
}
