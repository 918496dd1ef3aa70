import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import { formatInstant } from "../../../src/core/time/timestamp.ts";
import type { Instant } from "../../../src/core/time/units.ts";
import type { Zone } from "../../../src/core/time/zone.ts";
import { useNow } from "./use-now.ts";
import { viewerZone } from "./viewer-zone.ts";
import { distanceInWords, instantInWords } from "./words.ts";

interface TimeProps {
  at: string | Instant;
  /** Default: the viewer's. */
  zone?: Zone;
  /** Where "in 5 minutes" goes. Default: beside. */
  relative?: "beside" | "below" | "none";
  /** Follows the relative time. */
  note?: string | undefined;
}

export function Time({ at, zone = viewerZone, relative = "beside", note }: TimeProps): ReactNode {
  const instant = typeof at === "string" ? Date.parse(at) : at;
  const exact = formatInstant(instant);
  return (
    <span>
      <time dateTime={exact} title={exact} style={{ display: "inline-block" }}>
        {instantInWords(instant, zone, Date.now())}
      </time>
      {relative !== "none" && " "}
      {relative !== "none" && <Distance instant={instant} isBelow={relative === "below"} note={note} />}
    </span>
  );
}

function Distance({ instant, isBelow, note }: { instant: Instant; isBelow: boolean; note?: string }): ReactNode {
  const words = useNow((now) => distanceInWords(instant, now)) + (note ? ` · ${note}` : "");
  return (
    <Text
      span
      inherit
      c="dimmed"
      fw={400}
      {...(isBelow ? { display: "block", fz: "xs" } : { display: "inline-block" })}
    >
      {isBelow ? words : `(${words})`}
    </Text>
  );
}
