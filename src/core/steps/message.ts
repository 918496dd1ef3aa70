// A step that writes to people. With a `topic`, it keeps to their opt-outs and to the topic's cap.

import { z } from "zod";
import { expressionsIn } from "../expression/fields.ts";
import type { Json } from "../json.ts";
import { unsubscribeUrl } from "../links/addresses.ts";
import { InvalidValue } from "../problem.ts";
import { resourceName } from "../resources/names.ts";
import type { Report } from "../schema/fields.ts";
import { choice } from "../schema/fields.ts";
import { validOrThrow } from "../schema/validate.ts";
import type { ActionResult, MessageTopic } from "./action.ts";
import { SKIP_REASONS } from "./action.ts";
import type { ActionType, Sending } from "./action-type.ts";
import { countLiteralAddresses } from "./email/address.ts";
import type { Behaviour, Entry, StepType } from "./step.ts";
import { defineStep, path } from "./step.ts";

const ONE_RECIPIENT = "A message with a topic has exactly one recipient";
const OTHER_RECIPIENTS = ["cc", "bcc"];

const topicFields = {
  topic: resourceName("marketing").optional().describe("The topic whose opt-outs and cap it keeps to."),
  on_skipped: path.optional().describe("Where to go if the recipient has opted out, or is over the cap."),
};

const ON_SKIPPED = { field: "on_skipped", label: "If it is skipped", unset: "The run goes on", needs: "topic" };

const supposedSkip = z.looseObject({ skipped: choice(SKIP_REASONS).nullish() });

type StepSpec<Shape extends z.ZodRawShape> = Parameters<typeof defineStep<Shape>>[0];

/** The step's input must have its recipients in `to`. `readAddress` gives one of them in its standard spelling. */
export function defineMessage<Shape extends z.ZodRawShape>(
  readAddress: (written: string) => string,
  spec: StepSpec<Shape>,
): StepType {
  const own = spec as unknown as StepSpec<z.ZodRawShape>;
  const action = own.action as ActionType;
  return defineStep<z.ZodRawShape>({
    ...own,
    fields: { ...own.fields, ...topicFields },
    paths: [ON_SKIPPED],
    resources: { ...own.resources, topic: "topic" },
    provides: (field, written) => [
      "secrets",
      ...(written.topic === undefined || field === "to" ? [] : ["unsubscribe_url"]),
    ],
    action: {
      ...action,
      describe(input): Sending {
        const sending = action.describe(input);
        return { ...sending, fields: { ...sending.fields, topic: (input as { topic?: string }).topic } };
      },
    },
    rules(given, report) {
      own.rules?.(given, report);
      checkTopic(given, report);
    },
    behaviour(fields) {
      const { topic, on_skipped } = fields as { topic?: string; on_skipped?: string };
      const behaviour = own.behaviour(fields);
      return topic === undefined ? behaviour : withTopic(behaviour, topic, on_skipped, readAddress);
    },
  });
}

function checkTopic(given: Record<string, unknown>, report: Report): void {
  if (given.topic === undefined) {
    if (given.on_skipped !== undefined) report(["on_skipped"], 'This path is never taken without a "topic". Add one.');
    return;
  }
  for (const name of OTHER_RECIPIENTS)
    if (given[name] !== undefined) report([name], `${ONE_RECIPIENT}. Remove "${name}".`);
  if (Array.isArray(given.to) && countLiteralAddresses(given.to) > 1)
    report(["to"], `${ONE_RECIPIENT}. Give each a step, or a run, of their own.`);
  if (expressionsIn(given.to).some(({ expression }) => expression.secrets.length > 0))
    report(
      ["to"],
      "The recipient of a message with a topic cannot be a secret, since opt-outs list it. Use a variable.",
    );
}

function withTopic(
  { enter, outputFields, action, ...rest }: Behaviour,
  name: string,
  onSkipped: string | undefined,
  readAddress: (written: string) => string,
): Behaviour {
  const own = action as NonNullable<Behaviour["action"]>;
  const topic: MessageTopic = {
    name,
    addressOf: (input) => readAddress((input as { to: string }).to),
    supposedSkip: (output) => validOrThrow(supposedSkip, output ?? {}).skipped ?? undefined,
  };
  return {
    ...rest,
    onSkipped,
    outputFields: [...outputFields, "skipped"],
    action: {
      ...own,
      topic,
      suppose(output, now, record): ActionResult {
        const { skipped: _skipped, ...others } = validOrThrow(supposedSkip, output ?? {});
        return own.suppose(others as Json, now, record);
      },
    },
    enter(context): Entry {
      const unsubscribe_url = unsubscribeUrl(context);
      const entry = enter({ ...context, variables: { ...context.variables, unsubscribe_url } });
      const input = entry.input as { to: string | string[] };
      if (Array.isArray(input.to))
        throw new InvalidValue("invalid_address", `${ONE_RECIPIENT}, and "to" has ${input.to.length}.`);
      return { ...entry, input: { ...input, topic: name, unsubscribe_url } };
    },
  };
}
