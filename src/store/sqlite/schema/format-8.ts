import { KEY_DATES, SINGLE_SIGN_ON } from "./format-8/access.ts";
import { ATTACHMENTS } from "./format-8/attachments.ts";
import { DRAFTS } from "./format-8/automations.ts";
import { COUNTERS, REQUESTS, TURNS } from "./format-8/coordination.ts";
import { DELIVERIES, LISTENERS, LISTENING, OCCURRENCE, REJECTIONS, SOURCE_POSTS } from "./format-8/events.ts";
import { LINKS, TOPICS } from "./format-8/messages.ts";
import { OWNERS } from "./format-8/owners.ts";
import { BULK_JOBS, CALLS, CONNECTIONS, FAILED_ATTEMPTS, LARGE_VALUES, QUEUES, SEARCH } from "./format-8/runs.ts";
import { BACKFILLS, SCHEDULES, TICKS, UPCOMING } from "./format-8/schedules.ts";
import { ERASURE, SUBJECTS } from "./format-8/subjects.ts";
import { UNQUEUED_REQUESTS } from "./format-8/unqueued.ts";

export const FORMAT_8 = [
  BULK_JOBS,
  DRAFTS,
  OWNERS,
  LISTENING,
  SEARCH,
  OCCURRENCE,
  LISTENERS,
  DELIVERIES,
  REJECTIONS,
  COUNTERS,
  TURNS,
  FAILED_ATTEMPTS,
  KEY_DATES,
  SINGLE_SIGN_ON,
  QUEUES,
  CONNECTIONS,
  UNQUEUED_REQUESTS,
  REQUESTS,
  LARGE_VALUES,
  ATTACHMENTS,
  TICKS,
  SCHEDULES,
  BACKFILLS,
  UPCOMING,
  SOURCE_POSTS,
  CALLS,
  SUBJECTS,
  ERASURE,
  LINKS,
  TOPICS,
].join("");
