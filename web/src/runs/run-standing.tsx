import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { RunSummaryView } from "../../../src/core/run/view.ts";
import { listWords } from "../../../src/core/wording.ts";
import { EventLink } from "../events/event-link.tsx";
import { Time } from "../time/time.tsx";
import { timeBetween } from "../time/words.ts";
import { Remark } from "../ui/data-table.tsx";
import { RunLink } from "./run-link.tsx";

type Waiting = NonNullable<RunSummaryView["waiting"]>;

const REASONS: Record<Waiting["reason"], (waiting: Waiting) => string> = {
  delay: ({ step }) => `Delayed at step ${step}`,
  event: ({ step, events = [] }) => `Step ${step} goes on sooner if ${listWords(events, "or")} arrives`,
  collect: ({ step, events = [] }) => `Step ${step} collects ${listWords(events)}`,
  retry: ({ step }) => `Step ${step} failed and is tried again`,
  poll: ({ step }) => `Step ${step} asks again, as its condition does not hold yet`,
  children: ({ step }) => `Step ${step} goes on when they have ended`,
};

export function waitingReason(waiting: Waiting): string {
  return REASONS[waiting.reason](waiting) + (waiting.will_expire ? ". That time is its deadline, when it expires" : "");
}

/** A call has no time at which it wakes, only one at which it gives up. */
export function WaitingHeadline({ run: { deadline }, waiting }: { run: RunSummaryView; waiting: Waiting }): ReactNode {
  const time = <Time at={waiting.until} />;
  if (waiting.reason !== "children") return <>Waiting until {time}</>;
  return <>Waiting for the runs that it has called{waiting.until < deadline && <>, at most until {time}</>}</>;
}

export function triggerInWords({ trigger }: RunSummaryView): string {
  if (trigger.repeat_of !== undefined) return "Again by hand";
  if (trigger.event !== null) return `By the event ${trigger.event}`;
  if (trigger.backfill !== undefined) return "By a backfill";
  if (trigger.type === "call") return "By a call";
  return trigger.type === "schedule" ? "On schedule" : "By hand";
}

export function Cancellation({ reason, id }: NonNullable<RunSummaryView["cancelled_by"]>): ReactNode {
  if (reason === "operator") return "Cancelled by an operator";
  if (reason === "erased") return "Cancelled, as its subject is being erased";
  if (reason === "event") return <>Cancelled by {id === null ? "an event" : <EventLink id={id}>an event</EventLink>}</>;
  if (reason === "parent")
    return <>Cancelled, as {id === null ? "its caller" : <RunLink id={id} />} stopped waiting for it</>;
  return <>Replaced by {id === null ? "a newer run" : <RunLink id={id} />}</>;
}

/** What the status alone does not say. */
export function RunStanding({ run }: { run: RunSummaryView }): ReactNode {
  const { status, waiting, error, is_held, cancelled_by, accepted_at, finished_at } = run;
  if (waiting) {
    return (
      <>
        <WaitingHeadline run={run} waiting={waiting} />
        <Text size="xs" c={waiting.will_expire ? "orange" : "dimmed"}>
          {waitingReason(waiting)}
        </Text>
      </>
    );
  }
  if (is_held) return "In line behind another run with its key";
  if (finished_at === null) return status === "queued" ? "In line for its turn" : "An action is under way";
  return (
    <>
      {status === "succeeded" ? "Took" : "Ended after"} {timeBetween(accepted_at, finished_at)}
      <Remark>{cancelled_by ? <Cancellation {...cancelled_by} /> : error?.message}</Remark>
    </>
  );
}
