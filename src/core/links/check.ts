import type { Flow } from "../automation/flow.ts";
import { eventFields } from "../event/event.ts";
import { linkTypesIn } from "../expression/link-function.ts";
import type { JsonObject } from "../json.ts";
import type { Problem } from "../problem.ts";
import { errorAt, warningAt } from "../problem.ts";
import { validate } from "../schema/validate.ts";
import { quote } from "../wording.ts";
import { NEEDS_PUBLIC_URL } from "./addresses.ts";
/** What publishing finds wrong with an automation's links. */
export function checkLinks({ nodes }: Flow, written: JsonObject, hasPublicUrl = true): Problem[] {
  const problems: Problem[] = [];
  const made = new Set<string>();
  for (const { index, expressions } of nodes) {
    for (const placed of expressions) {
      const at = ["steps", index, ...placed.path];
      const { shown, secrets } = placed.expression;
      const refuse = (reason: string): unknown =>
        problems.push(errorAt(at, "invalid_expression", `${shown} is not valid. ${reason}`));
      for (const type of linkTypesIn([placed])) {
        if (!hasPublicUrl && made.size === 0) problems.push(errorAt(at, "no_public_url", `A link ${NEEDS_PUBLIC_URL}`));
        made.add(type);
        if (secrets.length > 0) refuse("A link is stored, so it cannot be in one expression with a secret.");
        for (const { message } of validate(eventFields.type, type).problems ?? []) refuse(message);
      }
    }
  }
  for (const { index, definition } of nodes) {
    const type = definition?.awaits?.types.find((each) => made.has(each));
    if (type === undefined || (written.steps as JsonObject[])[index]?.key === undefined) continue;
    const message = `A link's event has the run's key, so this step takes ${quote(type)} from a link only if its "key" is the same. Leave "key" out.`;
    problems.push(warningAt(["steps", index, "key"], "link_not_heard", message));
  }
  return problems;
}
