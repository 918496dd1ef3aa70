import { resolveSubject } from "../event/subject.ts";
import { Meter } from "../expression/meter.ts";
import { fromJson } from "../expression/values.ts";
import { LIMITS } from "../limits.ts";
import { InvalidValue } from "../problem.ts";
import type { RunContext } from "./context.ts";
import type { RunOrder } from "./opening.ts";
import { triggerValue } from "./variables.ts";

export type SubjectOrder = Pick<RunOrder, "key" | "trigger" | "subject" | "error">;

/** Puts `settings.subject` in place of the subject of what starts the run. If that fails, so does the run. */
export function withOwnSubject<Given extends SubjectOrder>(
  order: Given,
  { automation, vars, now }: Pick<RunContext, "automation" | "vars" | "now">,
): Given {
  if (automation.subject === undefined) return order;
  const variables = {
    trigger: triggerValue(order.trigger),
    run: { key: order.key },
    vars: fromJson(vars),
    now: new Date(now),
  };
  try {
    const subject = resolveSubject(automation.subject, { variables, meter: new Meter(LIMITS.workPerStep) });
    return { ...order, subject: subject ?? order.subject };
  } catch (error) {
    if (!(error instanceof InvalidValue)) throw error;
    return { ...order, error: order.error ?? { code: error.code, message: `The run's subject: ${error.message}` } };
  }
}
