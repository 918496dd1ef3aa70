import { z } from "zod";
import type { Almanac } from "../days/almanac.ts";
import type { EventContent } from "../event/event.ts";
import type { Expression, Scope } from "../expression/expression.ts";
import { expressionsIn, type PlacedExpression } from "../expression/fields.ts";
import type { Value } from "../expression/values.ts";
import type { Json, JsonObject } from "../json.ts";
import type { StepRecord } from "../run/run.ts";
import { choice, field, type Report, withRules } from "../schema/fields.ts";
import { invalidField } from "../schema/readers.ts";
import type { Instant } from "../time/units.ts";
import { quote } from "../wording.ts";
import type { ActionResult, ActionSettings } from "./action.ts";

/** Where a path leads to finish the run. */
export const END = "end";

export interface StepError {
  code: string;
  message: string;
}

export interface StepContext extends Scope {
  now: Instant;
  /** The run's. */
  key: string | null;
  /** The same for every attempt of this step in this run, and for no other. */
  idempotencyKey: string;
  almanac?: Almanac | undefined;
}

/** What happens on entering a step. `input` is its fields with every expression resolved. */
export type Entry =
  | {
      kind: "finish";
      input: Value;
      output: Value;
      next?: string | undefined;
      wakeAt?: Instant;
      events?: EventContent[];
      isPast?: boolean;
      reasons?: string[];
    }
  | { kind: "fail"; input: Value; error: StepError }
  | { kind: "sleep"; input: Value; wakeAt: Instant; reasons: string[] }
  | { kind: "listen"; input: Value; key: string; wakeAt: Instant | null }
  | { kind: "act"; input: Value };

export interface Awaiting {
  types: string[];
  where: Expression | undefined;
  /** Missing if there is no timeout. */
  onTimeout: string | undefined;
  fixedTimeoutMs: number | undefined;
}

/** Decides on a delay whose time has come. With a `pastPath` the run leaves by it at once. */
export type Waking = (
  record: StepRecord,
  now: Instant,
  almanac: Almanac,
) => { goesOnAt: Instant; pastPath: string | undefined; reasons: string[] };

/** What one type of step does with its fields. */
export interface Behaviour {
  /** Pure. A value that cannot be used throws `InvalidValue`, which fails the step. */
  enter(context: StepContext): Entry;
  /** Missing if the run goes on whenever it wakes. It may throw as `enter` does. */
  wake?: Waking;
  outputFields: string[];
  /** Waiting that is known at publishing. */
  fixedWaitMs?: number | undefined;
  awaits?: Awaiting;
  action?: ActionSettings & {
    /** The result that a preview goes on with, from the output that the user supposes, if any. */
    suppose(output: Json | undefined, now: Instant, record?: StepRecord): ActionResult;
  };
}

export interface StepDefinition extends Behaviour {
  id: string;
  type: string;
  expressions: PlacedExpression[];
  /** The names of the secrets that its expressions read. */
  secrets: string[];
}

export interface StepType {
  type: string;
  schema: z.ZodType<StepDefinition>;
  /** False if a run never goes on by `next`. */
  continues: boolean;
  /** The local variables that the expressions in one of its fields see. */
  provides(field: PropertyKey | undefined, written: JsonObject): string[];
  /** The expressions in the good fields of a step that has a wrong one, so that one fault hides no other. */
  soundExpressions(written: JsonObject): PlacedExpression[];
}

export const STEP_ID = /^[A-Za-z0-9][\w-]{0,63}$/;

const stepId = field({ type: "string", pattern: STEP_ID.source }, (value): string => {
  if (value === END) throw invalidField(`"${END}" marks the end of a run. Give the step another id.`);
  if (typeof value === "string" && STEP_ID.test(value)) return value;
  throw invalidField(
    `${quote(value)} is not a step id. Use up to 64 letters, digits and underscores, as in send_mail.`,
  );
});

export const path = z.string();

export function defineStep<Shape extends z.ZodRawShape>(spec: {
  type: string;
  summary: string;
  fields: Shape;
  continues?: false;
  provides?: StepType["provides"];
  rules?: (given: Record<string, unknown>, report: Report) => void;
  behaviour: (fields: z.output<z.ZodObject<Shape>>) => Behaviour;
}): StepType {
  const { type, summary, fields, rules, behaviour, provides = (): string[] => [] } = spec;
  const object = z.strictObject({
    id: stepId,
    type: choice([type]),
    ...fields,
    next: path.optional().describe("The step that follows, or `end`. Default: the next in the list."),
    on_error: path.optional().describe("Where to go if the step fails for good. Default: the run fails."),
  });
  const schema = (rules ? withRules(object, rules) : object).describe(summary).transform((given): StepDefinition => {
    const own = given as z.output<z.ZodObject<Shape>> & { id: string };
    const expressions = expressionsIn(given);
    const secrets = [...new Set(expressions.flatMap(({ expression }) => expression.secrets))];
    return { id: own.id, type, expressions, secrets, ...behaviour(own) };
  });
  const soundExpressions = (written: JsonObject): PlacedExpression[] =>
    Object.entries(fields).flatMap(([name, each]) => expressionsIn(z.safeParse(each, written[name]).data, [name]));
  return { type, schema, continues: spec.continues ?? true, provides, soundExpressions };
}
