import { type ComboboxItem, Group, Select, type SelectProps, Text } from "@mantine/core";
import { IconWorld } from "@tabler/icons-react";
import { type ReactNode, useMemo } from "react";
import { formatTime } from "../../../../src/core/time/format.ts";
import { findZone, zoneNames } from "../../../../src/core/time/zone.ts";
import { viewerZone } from "../../time/viewer-zone.ts";
import { attempt } from "../written.ts";

const PLACE = /^(Africa|America|Antarctica|Arctic|Asia|Atlantic|Australia|Europe|Indian|Pacific)\//;

function searchable(text: string): string {
  return text.normalize("NFD").replace(/\p{M}/gu, "").replaceAll("_", " ").trim().toLowerCase();
}

interface Props extends Pick<SelectProps, "label" | "description" | "error" | "readOnly"> {
  value: string;
  onChange(name: string): void;
}

export function ZoneSelect({ value, onChange, ...shown }: Props): ReactNode {
  const current = attempt(() => findZone(value).name);
  const data = useMemo(() => {
    // Names under Etc/ count their offset backwards, and the others outside a region are aliases.
    const names = [viewerZone.name, "UTC", current ?? "UTC", ...zoneNames().filter((name) => PLACE.test(name))];
    return [...new Set(names)].map((name) => ({ value: name, label: name.replaceAll("_", " ") }));
  }, [current]);
  return (
    <Select
      {...shown}
      searchable
      allowDeselect={false}
      selectFirstOptionOnChange
      placeholder="Search for a city"
      nothingFoundMessage="No such zone. Try the nearest large city."
      leftSection={<IconWorld size={16} aria-hidden />}
      data={data}
      filter={({ options, search }) =>
        (options as ComboboxItem[]).filter(({ value }) => searchable(value).includes(searchable(search))).slice(0, 60)
      }
      renderOption={({ option }) => (
        <Group justify="space-between" wrap="nowrap" w="100%">
          {option.label}
          <Text span size="xs" flex="none" aria-hidden>
            {formatTime(Date.now(), findZone(option.value), "HH:mm [now]")}
          </Text>
        </Group>
      )}
      onFocus={({ target }) => target.select()}
      value={current ?? null}
      onChange={(name) => name !== null && onChange(name)}
    />
  );
}
