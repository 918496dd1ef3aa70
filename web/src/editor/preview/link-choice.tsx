import { Select } from "@mantine/core";
import type { ReactNode } from "react";
import { stringifyJson } from "../../../../src/core/json-text.ts";
import type { RunView } from "../../../../src/core/run/view.ts";
import { formatDuration } from "../../../../src/core/time/duration.ts";
import { MINUTE } from "../../../../src/core/time/units.ts";
import type { SupposedEvent } from "./suppose.ts";

/** Supposes the event of one of the run's links, a minute after its message. */
export function LinkChoice({ run, onChoose }: { run: RunView; onChoose(event: SupposedEvent): void }): ReactNode {
  const choices = run.steps.flatMap(({ id, links = [], started_at, finished_at }) => {
    const after = formatDuration(Date.parse(finished_at ?? started_at) - Date.parse(run.accepted_at) + MINUTE);
    return links.map(({ label, event, data }) => ({
      label: `${id}: ${label}`,
      event: { type: event, after, key: "", data: stringifyJson(data) },
    }));
  });
  if (choices.length === 0) return null;
  return (
    <Select
      size="xs"
      label="Suppose that a link is used"
      placeholder="Otherwise nobody answers"
      data={choices.map(({ label }, index) => ({ value: String(index), label }))}
      value={null}
      onChange={(index) => index !== null && onChoose((choices[Number(index)] as (typeof choices)[number]).event)}
    />
  );
}
