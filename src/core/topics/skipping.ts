import { isObject } from "../json.ts";
import type { StepView } from "../run/view.ts";
import type { SkipReason } from "../steps/action.ts";
import { SKIP_REASONS } from "../steps/action.ts";

const REASONS: Record<SkipReason, string> = {
  opted_out: "the recipient has opted out of",
  capped: "the recipient is over the cap of",
};

/** For a message that was skipped: what follows "because". */
export function whySkipped({ input, output }: Pick<StepView, "input" | "output">): string | undefined {
  if (!isObject(input) || !isObject(output) || input.topic === undefined) return undefined;
  const reason = SKIP_REASONS.find((each) => each === output.skipped);
  return reason && `${REASONS[reason]} the topic ${input.topic}`;
}
