import { Anchor, type MultiSelectProps } from "@mantine/core";
import { type ReactNode, useMemo, useState } from "react";
import { useCalendars, useHolidays } from "../../calendars/use-day-lists.ts";
import { type Field, useField } from "../fields/form.tsx";
import { errorOf, Frame } from "../fields/frame.tsx";
import { WordsField } from "../fields/plain-fields.tsx";
import { type Choice, SearchMultiSelect } from "../fields/search-select.tsx";
import { WeekdaysField } from "../schedule/preset-fields.tsx";
import { asList, asText } from "../written.ts";

/** The fields of an `except`, for a schedule or a window. */
export function ExceptFields(): ReactNode {
  return (
    <>
      <HolidaysField />
      <CalendarField />
      <WeekdaysField label="Excepted weekdays" />
      <WordsField
        name="dates"
        label="Excepted dates"
        description="Year, month, day."
        placeholder="2027-12-24"
        known={[]}
      />
    </>
  );
}

function HolidaysField(): ReactNode {
  const field = useField("holidays");
  const [isAsked, setAsked] = useState(false);
  const { data: holidays, error } = useHolidays(isAsked || field.value !== undefined);
  const offers = useMemo(
    () =>
      [...(holidays?.regions ?? [])].map(([value, name]) => ({
        value,
        label: `${name} (${value})`,
        aliases: [name, value],
      })),
    [holidays],
  );
  const credit = (
    <>
      From{" "}
      <Anchor
        inherit
        underline="always"
        href="https://github.com/commenthol/date-holidays"
        target="_blank"
        rel="noreferrer"
      >
        date-holidays
      </Anchor>
      , under CC BY-SA 4.0.
    </>
  );
  return (
    <Choices
      field={field}
      chosen={asList(field.value).map((code) => asText(code).trim().toUpperCase())}
      label="Public holidays"
      description={credit}
      placeholder="Search for a country or region"
      nothingFoundMessage={
        holidays ? "No such country or region." : error ? "The list could not be loaded." : "Loading…"
      }
      choices={offers}
      onFocus={() => setAsked(true)}
    />
  );
}

function CalendarField(): ReactNode {
  const field = useField("calendar");
  const { data: calendars = [] } = useCalendars();
  return (
    <Choices
      field={field}
      chosen={asList(field.value).map(asText)}
      label="Calendars"
      description="The workspace's own days, such as closures."
      placeholder="Choose a calendar"
      nothingFoundMessage="None. Add one under Calendars, at the top."
      choices={calendars
        .map(({ name }) => name)
        .sort()
        .map((name) => ({ value: name, label: name }))}
    />
  );
}

interface ChoicesProps
  extends Pick<MultiSelectProps, "description" | "placeholder" | "nothingFoundMessage" | "onFocus"> {
  field: Field;
  label: string;
  choices: Choice[];
  chosen: string[];
}

function Choices({ field, chosen, placeholder, ...shown }: ChoicesProps): ReactNode {
  return (
    <Frame field={field}>
      <SearchMultiSelect
        path={field.path}
        {...shown}
        placeholder={chosen.length > 0 ? "Add another" : placeholder}
        hidePickedOptions
        value={[...new Set(chosen)]}
        onChange={(picked) => field.set(picked.length > 1 ? picked : picked[0])}
        error={errorOf(field)}
        readOnly={field.readOnly}
      />
    </Frame>
  );
}
