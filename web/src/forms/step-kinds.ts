import {
  IconAlertOctagon,
  IconArrowsSplit,
  IconBroadcast,
  IconClockPause,
  IconHourglassHigh,
  IconMail,
  IconMessage,
  IconNotes,
  IconVariable,
  IconWorld,
  type TablerIcon,
} from "@tabler/icons-react";
import type { Json, JsonObject } from "../../../src/core/json.ts";
import * as summaries from "./summaries.ts";
import { asWord } from "./written.ts";

export interface StepKind {
  type: string;
  label: string;
  description: string;
  icon: TablerIcon;
  /** A colour of the theme. */
  color: string;
  /** A new step's fields, without `id` and `type`. */
  blank(): JsonObject;
  /** Its paths besides `next`, `on_error` and a branch's cases. */
  paths: { field: string; label: string }[];
  summary(step: JsonObject): string;
}

const KINDS: (Omit<StepKind, "paths"> & Partial<Pick<StepKind, "paths">>)[] = [
  {
    type: "delay",
    label: "Delay",
    description: "Wait for a while, or until a date and time",
    icon: IconClockPause,
    color: "orange",
    blank: () => ({ for: "1h" }),
    paths: [{ field: "on_past", label: "If the time has passed" }],
    summary: summaries.delaySummary,
  },
  {
    type: "wait",
    label: "Wait for event",
    description: "Go on when something happens, such as a confirmation",
    icon: IconHourglassHigh,
    color: "yellow",
    blank: () => ({ timeout: "1d" }),
    paths: [{ field: "on_timeout", label: "If no event comes" }],
    summary: summaries.waitSummary,
  },
  {
    type: "branch",
    label: "Branch",
    description: "Take one of several paths, by conditions",
    icon: IconArrowsSplit,
    color: "grape",
    blank: () => ({ cases: [{ when: "", next: "end" }] }),
    summary: summaries.branchSummary,
  },
  {
    type: "email",
    label: "Email",
    description: "Send a mail through your mail server",
    icon: IconMail,
    color: "teal",
    blank: () => ({}),
    summary: summaries.recipientSummary,
  },
  {
    type: "sms",
    label: "SMS",
    description: "Send a text message to a phone",
    icon: IconMessage,
    color: "green",
    blank: () => ({}),
    summary: summaries.recipientSummary,
  },
  {
    type: "http",
    label: "HTTP request",
    description: "Call another system at its web address",
    icon: IconWorld,
    color: "blue",
    blank: () => ({}),
    summary: summaries.httpSummary,
  },
  {
    type: "emit",
    label: "Send event",
    description: "Start or wake other automations",
    icon: IconBroadcast,
    color: "pink",
    blank: () => ({}),
    summary: summaries.emitSummary,
  },
  {
    type: "set",
    label: "Set values",
    description: "Work out values for later steps",
    icon: IconVariable,
    color: "cyan",
    blank: () => ({ values: {} }),
    summary: summaries.setSummary,
  },
  {
    type: "log",
    label: "Log",
    description: "Write a note into the run's history",
    icon: IconNotes,
    color: "gray",
    blank: () => ({ message: "" }),
    summary: summaries.messageSummary,
  },
  {
    type: "fail",
    label: "Fail",
    description: "Stop the run and mark it as failed",
    icon: IconAlertOctagon,
    color: "red",
    blank: () => ({ message: "" }),
    summary: summaries.messageSummary,
  },
];

export const STEP_KINDS: StepKind[] = KINDS.map((kind) => ({ paths: [], ...kind }));

export function findStepKind(type: Json | undefined): StepKind | undefined {
  return STEP_KINDS.find((kind) => kind.type === asWord(type));
}
