// A call step in a run's timeline.
import type { JsonObject } from "../../core/json.ts";
import { stringifyJson } from "../../core/json-text.ts";
import { formatCount } from "../../core/limits.ts";
import type { StepView } from "../../core/run/view.ts";
import { plural } from "../../core/wording.ts";
import type { Span } from "../output.ts";
import { valueLines } from "./value-lines.ts";

export function callLines({ input, output, children }: StepView): Span[] {
  const { automation, count, key, data, wait } = input as JsonObject;
  const which =
    typeof count === "number" ? ` for ${plural(count, "item")}` : key === null ? "" : ` with the key ${key}`;
  return [
    `calls ${automation}${which}${wait === false ? ", and does not wait" : ""}`,
    ...(data === undefined || stringifyJson(data) === "{}" ? [] : valueLines(data)),
    ...(children && output === null ? [`so far: ${countsInWords(children)}`] : []),
  ];
}

export function outcomeOfCall({ output, children }: StepView): Span[] {
  const { run_id, status, result = null, reason } = output as JsonObject;
  if (status === undefined) return [children ? `its children: ${countsInWords(children)}` : "goes on"];
  const words = `its child${run_id === null ? "" : ` ${run_id}`}: ${status}${reason ? ` (${reason})` : ""}`;
  return [words, ...(result === null ? [] : valueLines(result))];
}

function countsInWords({ count, ...counts }: NonNullable<StepView["children"]>): string {
  const left = count - Object.values(counts).reduce((sum, each) => sum + each, 0);
  const parts = Object.entries({ ...counts, "to start": left }).filter(([, each]) => each > 0);
  return parts.length === 0 ? "none" : parts.map(([name, each]) => `${formatCount(each)} ${name}`).join(", ");
}
