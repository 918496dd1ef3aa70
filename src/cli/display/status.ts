import type { AutomationView } from "../../contract/automations.ts";
import type { RunStatus } from "../../core/run/run.ts";
import type { LoggedOutcome } from "../../core/schedule/tick.ts";
import { type Span, type Style, styled } from "../output.ts";

type Status = RunStatus | LoggedOutcome | AutomationView["state"];

const STYLES: Record<Status, Style> = {
  queued: "cyan",
  running: "cyan",
  waiting: "cyan",
  succeeded: "green",
  failed: "red",
  cancelled: "yellow",
  expired: "red",
  started: "green",
  caught_up: "green",
  missed: "red",
  overlap: "yellow",
  backfilled: "green",
  day_off: "dim",
  clock_change: "dim",
  draft: "dim",
  active: "green",
  paused: "yellow",
  retired: "dim",
};

export function statusSpan(status: Status, text: string = status.replace("_", " ")): Span {
  return styled(STYLES[status], text);
}
