import { Button, CloseButton, Group, Stack, Text, TextInput } from "@mantine/core";
import { IconPlayerPause, IconPlugOff } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { LIMITS } from "../../../src/core/limits.ts";
import { durationInWords, parseDuration } from "../../../src/core/time/duration.ts";
import { formatInstant } from "../../../src/core/time/timestamp.ts";
import { DAY, type WallTime } from "../../../src/core/time/units.ts";
import type { Zone } from "../../../src/core/time/zone.ts";
import { DurationInput } from "../forms/fields/duration-field.tsx";
import classes from "../forms/fields/fields.module.css";
import { Panel } from "../ui/page.tsx";
import {
  faultOfRunTime,
  type Interruption,
  NOTHING_SUPPOSED,
  readInterruption,
  type Suppositions,
} from "./suppositions.ts";

const KINDS = {
  outage: { label: "Outage", meaning: "Belfry is down", add: "Add an outage", Picture: IconPlugOff },
  pause: { label: "Pause", meaning: "the automation is paused", add: "Add a pause", Picture: IconPlayerPause },
};

interface Props {
  value: Suppositions;
  onChange(value: Suppositions): void;
  zone: Zone;
  /** A new outage or pause starts as this whole day. */
  date: WallTime;
  /** The run time that the forecast took. */
  runTime: string;
  isGuess: boolean;
}

export function SupposePanel({ value, onChange, zone, date, runTime, isGuess }: Props): ReactNode {
  const { interruptions } = value;
  const setInterruptions = (changed: Interruption[]): void => onChange({ ...value, interruptions: changed });
  const add = (kind: Interruption["kind"]): void => {
    const [from, to] = [date, date + DAY].map((wall) => formatInstant(wall).slice(0, 16)) as [string, string];
    setInterruptions([...interruptions, { id: (interruptions.at(-1)?.id ?? 0) + 1, kind, from, to }]);
  };
  const renderInterruption = (each: Interruption, index: number): ReactNode => {
    const { label, meaning } = KINDS[each.kind];
    const end = (name: "from" | "to", title: string): ReactNode => (
      <TextInput
        type="datetime-local"
        label={title}
        size="xs"
        max="9998-12-31T23:59"
        value={each[name]}
        onChange={({ target }) => setInterruptions(interruptions.with(index, { ...each, [name]: target.value }))}
        error={name === "to" && readInterruption(each, zone).fault}
      />
    );
    return (
      <Stack key={each.id} component="fieldset" aria-label={label} gap={4} className={classes.card}>
        <Group justify="space-between" wrap="nowrap">
          <Text size="sm">
            <b>{label}:</b> {meaning}
          </Text>
          <CloseButton
            aria-label={`Remove this ${each.kind}`}
            onClick={() => setInterruptions(interruptions.toSpliced(index, 1))}
          />
        </Group>
        {end("from", "From")}
        {end("to", "Until")}
      </Stack>
    );
  };
  const reset = (interruptions.length > 0 || value.runTime !== undefined) && (
    <Button size="compact-xs" variant="subtle" onClick={() => onChange(NOTHING_SUPPOSED)}>
      Reset
    </Button>
  );
  const previewed =
    parseDuration(runTime) === 0 ? "ends at once" : `takes ${durationInWords(parseDuration(runTime), 2)}`;
  const taken = isGuess
    ? `Not known. The forecast supposes that a run ${previewed}.`
    : `In the preview, a run ${previewed}.`;
  return (
    <Panel title="Suppose" description="Only this forecast changes." actions={reset} isPadded>
      <Stack gap="sm">
        <DurationInput
          label="Each run takes"
          description={value.runTime === undefined ? taken : "Empty: as in the preview."}
          usual="m"
          value={value.runTime}
          onChange={(typed) => onChange({ ...value, runTime: typed })}
          error={faultOfRunTime(value.runTime)}
        />
        {interruptions.map(renderInterruption)}
        <Group gap="xs" grow>
          {Object.entries(KINDS).map(([kind, { add: label, Picture }]) => (
            <Button
              key={kind}
              size="xs"
              variant="default"
              leftSection={<Picture size={14} aria-hidden />}
              disabled={interruptions.length >= LIMITS.periods}
              onClick={() => add(kind as Interruption["kind"])}
            >
              {label}
            </Button>
          ))}
        </Group>
      </Stack>
    </Panel>
  );
}
