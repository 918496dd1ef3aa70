import { isObject } from "../json.ts";
import { parseSignedDuration } from "../time/duration.ts";
import { formatInstant, parseTimestamp } from "../time/timestamp.ts";
import type { StepView } from "./view.ts";

/** What a delay's `until` and `offset` come to. Its `wake_at` differs where a window moved that. */
export function askedTimeOf({ input }: StepView): string | undefined {
  if (!isObject(input) || input.until === undefined) return undefined;
  return formatInstant(parseTimestamp(input.until) + parseSignedDuration(input.offset ?? "0s"));
}
