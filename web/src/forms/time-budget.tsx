import { Group, Stack, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { type ReactNode, useMemo } from "react";
import { readParts } from "../../../src/core/automation/check.ts";
import { longestWays, type Wait } from "../../../src/core/automation/longest-ways.ts";
import { DEFAULT_TIME_LIMIT_MS } from "../../../src/core/automation/settings.ts";
import type { JsonObject } from "../../../src/core/json.ts";
import { durationInWords, formatDuration, parseDuration } from "../../../src/core/time/duration.ts";
import { DurationField } from "./fields/duration-field.tsx";
import { useScope } from "./fields/form.tsx";
import { ControlGroup } from "./fields/frame.tsx";
import classes from "./time-budget.module.css";
import { asObject, attempt } from "./written.ts";

const MOST_PATHS = 4;
const MOST_NAMED = 4;
const TYPING_PAUSE_MS = 200;

function timeLimitOf({ settings }: JsonObject): number | undefined {
  const { time_limit } = asObject(settings);
  return time_limit === undefined ? DEFAULT_TIME_LIMIT_MS : attempt(() => parseDuration(time_limit));
}

export function TimeLimitField({ description }: { description: string }): ReactNode {
  const usual = formatDuration(DEFAULT_TIME_LIMIT_MS);
  return <DurationField name="time_limit" label="Time limit" description={description} usual={usual} />;
}

/** A bar for each path, showing how much of the limit its waiting uses. `index` is the step to point out. */
export function TimeBudget({ index }: { index?: number }): ReactNode {
  // Reading a flow of hundreds of steps at every key would slow typing down.
  const [definition] = useDebouncedValue(useScope().definition, TYPING_PAUSE_MS);
  const ways = useMemo(() => longestWays(readParts(definition).flow, MOST_PATHS + 1, index), [definition, index]);
  const limitMs = timeLimitOf(definition);
  if (!limitMs || ways.every((waits) => waits.length === 0)) return null;
  return (
    <ControlGroup label="Time limit used" description="The waiting on each path from the trigger to the end.">
      <Stack gap="sm" mt={4}>
        {ways.slice(0, MOST_PATHS).map((waits) => (
          <PathBar key={waits.map(({ node, waitMs }) => [node.index, waitMs]).join()} {...{ waits, limitMs, index }} />
        ))}
        {ways.length > MOST_PATHS && (
          <Text size="xs" c="dimmed">
            There are more paths. These are the longest{index === undefined ? "" : ", those through this step first"}.
          </Text>
        )}
      </Stack>
    </ControlGroup>
  );
}

/** A wait for an event is on two paths, which differ in how it ends. */
function nameOf({ node, waitMs }: Wait): string {
  const hasTwoEnds = node.definition?.awaits?.fixedTimeoutMs !== undefined;
  return hasTwoEnds ? `${node.id} (${waitMs === undefined ? "event" : "timeout"})` : node.id;
}

/** The waiting before a step, at it and after it. A part for every step would not fit a long path. */
function partsAround(waits: Wait[], index: number | undefined): Record<"before" | "own" | "after", number> {
  const at = waits.findIndex(({ node }) => node.index === index);
  if (index === undefined) return { before: 0, own: sumOf(waits), after: 0 };
  if (at < 0) return { before: sumOf(waits), own: 0, after: 0 };
  return { before: sumOf(waits.slice(0, at)), own: waits[at]?.waitMs ?? 0, after: sumOf(waits.slice(at + 1)) };
}

function sumOf(waits: Wait[]): number {
  return waits.reduce((sum, { waitMs = 0 }) => sum + waitMs, 0);
}

function PathBar({ waits, limitMs, index }: { waits: Wait[]; limitMs: number; index: number | undefined }): ReactNode {
  const totalMs = sumOf(waits);
  const isOver = totalMs >= limitMs;
  const isOpen = waits.some(({ waitMs }) => waitMs === undefined);
  const names = waits.map(nameOf);
  const named = names.length > MOST_NAMED ? [...names.slice(0, MOST_NAMED - 1), "…", names.at(-1)] : names;
  const known = totalMs === 0 ? "None" : durationInWords(totalMs, 2);
  const used = !isOpen ? known : totalMs === 0 ? "An unknown part" : `At least ${known}`;
  return (
    <Stack gap={4}>
      <Group justify="space-between" gap="0 8px">
        <Text size="xs" truncate>
          {named.join(" → ") || "No waiting"}
        </Text>
        <Text size="xs" c={isOver ? "var(--mantine-color-error)" : "dimmed"} fw={isOver ? 600 : 400}>
          {used} of {durationInWords(limitMs, 2)}
          {isOver && ": the run expires"}
        </Text>
      </Group>
      <div className={classes.bar} data-over={isOver || undefined} aria-hidden>
        {Object.entries(partsAround(waits, index)).map(([part, waitMs]) =>
          waitMs ? (
            <div
              key={part}
              className={classes.part}
              data-own={part === "own" || undefined}
              title={durationInWords(waitMs)}
              style={{ width: `${(100 * waitMs) / Math.max(limitMs, totalMs)}%` }}
            />
          ) : null,
        )}
        {isOpen && !isOver && <div className={classes.unknown} />}
      </div>
    </Stack>
  );
}
