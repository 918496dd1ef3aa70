import type { DayUse } from "../days/day-lists.ts";
import type { EventTrigger } from "../event/trigger.ts";
import type { PlacedExpression, ValueTemplate } from "../expression/fields.ts";
import type { ResourceUse } from "../resources/uses.ts";
import type { Inbox } from "../run/run.ts";
import type { KeyedTrigger } from "../schedule/keyed.ts";
import type { Schedule } from "../schedule/schedule.ts";
import type { StepDefinition } from "../steps/step.ts";
import { END } from "../steps/step.ts";
import type { Flow } from "./flow.ts";
import type { ManualTrigger } from "./schema.ts";
import type { Settings } from "./settings.ts";

export type Trigger = Schedule | KeyedTrigger | ManualTrigger | EventTrigger;

export interface Step extends StepDefinition {
  next: string;
  onError: string | undefined;
  /** Where all of its paths lead. */
  exits: string[];
  /** Ranks rise along every path. */
  rank: number;
  /** The highest rank of a step that reads this one's output, or -1. A run keeps the output until then. */
  lastReadAt: number;
}

export interface RunResult {
  template: ValueTemplate;
  expressions: PlacedExpression[];
}

/** A definition that has been read and compiled, ready to run. */
export interface Automation extends Settings {
  name: string;
  trigger: Trigger;

  firstStep: string;
  steps: Map<string, Step>;
  result: RunResult | undefined;
  uses: ResourceUse[];
  /** The regions and calendars that its exceptions name. */
  dayUses: DayUse[];
  /** If false, its runs need none of the workspace's variables. */
  mayReadVars: boolean;
  /** The types of event that can concern a run, if there are any. */
  listensTo: Pick<Inbox, "cancelOn" | "awaited" | "linked"> | undefined;
  /** The step that collects a type of event on which the automation starts. */
  collector: Step | undefined;
}

export type AutomationHead = Settings & Pick<Automation, "trigger" | "dayUses">;

/** The steps that a run can reach. The flow must be free of errors. */
export function linkSteps({ order }: Flow, result: RunResult | undefined): Map<string, Step> {
  const lastReadAt = new Map<string | undefined, number>();
  const readers = order.map(({ definition }, rank) => [rank, (definition as StepDefinition).expressions] as const);
  for (const [rank, expressions] of [...readers, [Number.POSITIVE_INFINITY, result?.expressions ?? []] as const]) {
    const chains = expressions.flatMap(({ expression }) => expression.reads);
    // Without an id, as in steps[name], any step may be meant.
    for (const [variable, id] of chains) if (variable === "steps") lastReadAt.set(id, rank);
  }
  const anyReadAt = lastReadAt.get(undefined) ?? -1;
  return new Map(
    order.map(({ id, definition, next, onError, exits }, rank) => [
      id,
      {
        next,
        onError,
        exits: exits.map(({ to }) => to?.id ?? END),
        rank,
        lastReadAt: Math.max(anyReadAt, lastReadAt.get(id) ?? -1),
        ...(definition as StepDefinition),
      },
    ]),
  );
}

export function typesListenedTo({ cancelOn: rules }: Settings, steps: Map<string, Step>): Automation["listensTo"] {
  const cancelOn = [...new Set(rules.flatMap(({ event }) => event))];
  const awaited = [...new Set([...steps.values()].flatMap(({ awaits }) => awaits?.types ?? []))];
  const made = new Set([...steps.values()].flatMap(({ linkTypes }) => linkTypes));
  const linked = [...made].filter((type) => cancelOn.includes(type) || awaited.includes(type));
  return cancelOn.length + awaited.length > 0 ? { cancelOn, awaited, ...(linked.length > 0 && { linked }) } : undefined;
}
