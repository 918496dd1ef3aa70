import { z } from "zod";
import type { DayLists } from "../days/day-lists.ts";
import type { EventContent } from "../event/event.ts";
import type { Expression, Scope } from "../expression/expression.ts";
import { expressionsIn, type PlacedExpression } from "../expression/fields.ts";
import { LINK_CALL, linkTypesIn } from "../expression/link-function.ts";
import type { Value } from "../expression/values.ts";
import type { Json, JsonObject } from "../json.ts";
import type { Addresses, Tokens } from "../links/addresses.ts";
import { withAddresses } from "../links/addresses.ts";
import type { Path } from "../problem.ts";
import type { StepRecord } from "../run/run.ts";
import { choice, field, type Report, withRules } from "../schema/fields.ts";
import { invalidField } from "../schema/readers.ts";
import type { Instant } from "../time/units.ts";
import { quote } from "../wording.ts";
import type { ActionResult, ActionSettings } from "./action.ts";
import type { ActionType } from "./action-type.ts";
import type { CallItem, Calling } from "./call.ts";
import type { Constraints } from "./delay-timing.ts";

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
  dayLists?: DayLists | undefined;
  /** Where links lead. */
  publicUrl?: string | undefined;
  /** Without them, addresses have placeholders. */
  tokens?: Tokens | undefined;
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
  | { kind: "collect"; input: Value; endsAt: Instant | null; quietMs: number | undefined; reasons: string[] }
  /** Going through `items` resolves them, and may throw as `enter` does. */
  | { kind: "call"; input: Value; items: Iterable<CallItem>; timeoutMs: number | undefined }
  | { kind: "act"; input: Value; addresses?: Addresses };

export interface Awaiting {
  types: string[];
  where: Expression | undefined;
  /** Missing if there is no timeout. */
  onTimeout: string | undefined;
  fixedTimeoutMs: number | undefined;
}

/** A delay's `window` and `not_after`. */
export interface DelayLimits {
  /** From the step's stored input, with the calendars as they are now. It may throw as `enter` does. */
  constraints(input: Json, dayLists: DayLists): Constraints;
  /** Where a run goes that is too late. */
  pastPath: string;
}

/** What one type of step does with its fields. */
export interface Behaviour {
  /** Pure. A value that cannot be used throws `InvalidValue`, which fails the step. */
  enter(context: StepContext): Entry;
  /** Missing if the run goes on whenever it wakes. */
  limits?: DelayLimits;
  outputFields: string[];
  /** Waiting that is known at publishing. */
  fixedWaitMs?: number | undefined;
  /** The time that it waits for, if that is known at publishing. */
  fixedWakeAt?: Instant | undefined;
  /** Where a run goes whose message is held back by its topic. */
  onSkipped?: string | undefined;
  awaits?: Awaiting;
  /** For a step that takes all the events that it awaits, and not just the first. */
  collects?: { max: number };
  calls?: Calling;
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
  /** The types of the events that its links make. */
  linkTypes: string[];
}

/** A field that names the step to go to. */
export interface NamedPath {
  field: string;
  label: string;
  /** What a run does where the field is not set. */
  unset: string;
  /** The field without which the path is never taken. */
  needs?: string;
}

/** Every step has this path, and `next`. */
export const ON_ERROR: NamedPath = { field: "on_error", label: "If it fails", unset: "The run fails" };

/** What a field can name in the workspace. Publishing checks that it is there, and each attempt is given it. */
export type ResourceKind = "connection" | "signingSecret" | "automation" | "topic";

/** A connection that is named within one of a step's fields. It is one for steps of the type `stepType`. */
export interface InnerConnection {
  name: Json | undefined;
  path: Path;
  stepType: string;
}

export interface StepType {
  type: string;
  /** Its paths besides `next`, `on_error` and a branch's cases. */
  paths: NamedPath[];
  /** By the field that names each. */
  resources: Record<string, ResourceKind | undefined>;
  innerConnections?: ((written: JsonObject) => InnerConnection[]) | undefined;
  /** Only for a step that reaches outside. */
  action: ActionType | undefined;
  schema: z.ZodType<StepDefinition>;
  /** False if a run never goes on by `next`. */
  continues: boolean;
  /** The local variables that the expressions in one of its fields see. */
  provides(field: PropertyKey | undefined, written: JsonObject): string[];
  /** The expressions in the good fields of a step that has a wrong one, so that one fault hides no other. */
  soundExpressions(written: JsonObject): PlacedExpression[];
}

export const STEP_ID = /^[A-Za-z0-9][\w-]{0,63}$/;

export const stepId = field({ type: "string", pattern: STEP_ID.source }, (value): string => {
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
  paths?: (NamedPath & { field: keyof Shape })[];
  resources?: { [Field in keyof Shape]?: ResourceKind };
  innerConnections?: StepType["innerConnections"];
  action?: ActionType;
  /** Default: `secrets` in an action, else none. */
  provides?: StepType["provides"];
  rules?: (given: Record<string, unknown>, report: Report) => void;
  behaviour: (fields: z.output<z.ZodObject<Shape>>) => Behaviour;
}): StepType {
  const { type, summary, fields, rules, behaviour, action, paths = [], continues = true } = spec;
  const provides: StepType["provides"] = (field, written) => {
    const names = spec.provides?.(field, written) ?? (action ? ["secrets"] : []);
    // Both are put in as an attempt leaves.
    return names.includes("secrets") ? [...names, LINK_CALL] : names;
  };
  const resources: StepType["resources"] = spec.resources ?? {};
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
    const definition = {
      id: own.id,
      type,
      expressions,
      secrets,
      linkTypes: linkTypesIn(expressions),
      ...behaviour(own),
    };
    if (definition.linkTypes.length > 0 || definition.action?.topic) definition.enter = withAddresses(definition.enter);
    const named = (kind: ResourceKind): string | undefined => {
      const name = Object.keys(resources).find((each) => resources[each] === kind);
      return name && (given as Record<string, string | undefined>)[name];
    };
    if (definition.action) {
      const declared = { connection: named("connection"), signedWith: named("signingSecret") };
      definition.action = { ...definition.action, ...declared, isMessage: action?.isMessage };
    }
    return definition;
  });
  const soundExpressions = (written: JsonObject): PlacedExpression[] =>
    Object.entries(fields).flatMap(([name, each]) => expressionsIn(z.safeParse(each, written[name]).data, [name]));
  return {
    type,
    schema,
    paths,
    resources,
    innerConnections: spec.innerConnections,
    action,
    continues,
    provides,
    soundExpressions,
  };
}
