import type { ReactNode } from "react";
import { formatTime } from "../../../../src/core/time/format.ts";
import { parseTimestamp } from "../../../../src/core/time/timestamp.ts";
import type { Zone } from "../../../../src/core/time/zone.ts";
import { writeMoment } from "../delay/moment.ts";
import { ClockInput } from "../fields/clock-input.tsx";
import { useField } from "../fields/form.tsx";
import { errorOf, Frame, type Labelled } from "../fields/frame.tsx";
import { attempt } from "../written.ts";

/** An optional timestamp, shown on one zone's clock. */
export function InstantField({ name, zone, ...shown }: Labelled & { zone: Zone }): ReactNode {
  const field = useField(name);
  const local = attempt(() => formatTime(parseTimestamp(field.value), zone, "yyyy-MM-ddTHH:mm:ss"));
  return (
    <Frame field={field}>
      <ClockInput
        path={field.path}
        {...shown}
        type="datetime-local"
        value={local?.replace(/:00$/, "") ?? ""}
        onChange={(text) => field.set(writeMoment({ local: text, zone }) || undefined)}
        error={errorOf(field)}
        readOnly={field.readOnly}
      />
    </Frame>
  );
}
