import { Group, type SelectProps, Text } from "@mantine/core";
import { IconWorld } from "@tabler/icons-react";
import { type ReactNode, useMemo } from "react";
import { formatTime } from "../../../../src/core/time/format.ts";
import { findZone, zoneNames } from "../../../../src/core/time/zone.ts";
import { viewerZone } from "../../time/viewer-zone.ts";
import { attempt } from "../written.ts";
import { type Choice, SearchSelect } from "./search-select.tsx";

const PLACE = /^(Africa|America|Antarctica|Arctic|Asia|Atlantic|Australia|Europe|Indian|Pacific)\//;

/** "America/New_York" is also called "New York". */
function choiceOf(name: string): Choice {
  return { value: name, label: name.replaceAll("_", " "), aliases: name.split("/").slice(-1) };
}

interface Props extends Pick<SelectProps, "label" | "description" | "error" | "readOnly"> {
  /** Of the draft's field, if it stands for one. */
  path?: string;
  value: string;
  onChange(name: string): void;
}

export function ZoneSelect({ value, ...shown }: Props): ReactNode {
  const current = attempt(() => findZone(value).name);
  const choices = useMemo(() => {
    // Names under Etc/ count their offset backwards, and the others outside a region are aliases.
    const names = [viewerZone.name, "UTC", current ?? "UTC", ...zoneNames().filter((name) => PLACE.test(name))];
    return [...new Set(names)].map(choiceOf);
  }, [current]);
  return (
    <SearchSelect
      {...shown}
      placeholder="Search for a city"
      nothingFoundMessage="No such zone. Try the nearest large city."
      leftSection={<IconWorld size={16} aria-hidden />}
      choices={choices}
      renderOption={({ option }) => (
        <Group justify="space-between" wrap="nowrap" w="100%">
          {option.label}
          <Text span size="xs" flex="none" aria-hidden>
            {formatTime(Date.now(), findZone(option.value), "HH:mm [now]")}
          </Text>
        </Group>
      )}
      value={current ?? null}
    />
  );
}
