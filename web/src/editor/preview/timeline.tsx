import { Anchor, Button, Text } from "@mantine/core";
import { IconFlag, IconPlayerPlay } from "@tabler/icons-react";
import { Fragment, type ReactNode, useMemo, useState } from "react";
import type { Json, JsonObject } from "../../../../src/core/json.ts";
import type { RunView } from "../../../../src/core/run/view.ts";
import type { Zone } from "../../../../src/core/time/zone.ts";
import { shorten } from "../../../../src/core/wording.ts";
import { toYaml } from "../../../../src/document/write.ts";
import { Time } from "../../time/time.tsx";
import { viewerZone } from "../../time/viewer-zone.ts";
import { STATUS_LOOKS } from "../../ui/status-badge.tsx";
import { indexById, stepsOf } from "../draft/paths.ts";
import { useEditing } from "../editor-context.ts";
import { describePart, type Look, PartIcon } from "../parts.tsx";
import { type Moment, momentsOf, timeBetween } from "./moments.ts";
import classes from "./timeline.module.css";

const PAGE = 60;
const LONGEST_DETAIL = 1500;

export function Timeline({ run, zone }: { run: RunView; zone: Zone }): ReactNode {
  const { definition, open } = useEditing();
  const moments = useMemo(() => momentsOf(run), [run]);
  const [shown, setShown] = useState(PAGE);
  const indexes = indexById(stepsOf(definition));

  const row = (moment: Moment, place: number): ReactNode => {
    const { at, step, kind, words, tone, details, reasons } = moment;
    const before = moments[place - 1]?.at;
    const index = step && indexes.get(step.id);
    let look: Look = describePart(definition, index ?? "trigger");
    if (kind === "continuation" && tone === undefined) look = { ...look, icon: IconPlayerPlay };
    if (kind === "end") look = { icon: IconFlag, color: STATUS_LOOKS[run.status].color };
    return (
      <li key={place}>
        {before !== undefined && before !== at && <div className={classes.gap}>{timeBetween(before, at)} later</div>}
        {before !== at && <Clocks at={at} zone={zone} />}
        <div className={classes.moment} data-tone={tone}>
          <PartIcon look={look} size={24} />
          <div>
            {index !== undefined && (
              <Anchor
                component="button"
                inherit
                fw={600}
                c="var(--mantine-color-text)"
                mr={6}
                onClick={() => open(index)}
              >
                {step?.id}
              </Anchor>
            )}{" "}
            <span className={classes.words}>{words.map((word, order) => wordOf(word, order, zone))}</span>
            {reasons?.map((reason) => (
              <Text key={reason} size="xs" c="dimmed" mt={2}>
                {reason}
              </Text>
            ))}
            {details && <Details details={details} />}
          </div>
        </div>
      </li>
    );
  };
  return (
    <>
      <ol className={classes.timeline} aria-label="Timeline">
        {moments.slice(0, shown).map(row)}
      </ol>
      {moments.length > shown && (
        <Button variant="default" size="xs" onClick={() => setShown(moments.length)}>
          Show the other {moments.length - shown}
        </Button>
      )}
    </>
  );
}

function wordOf(word: Moment["words"][number], order: number, zone: Zone): ReactNode {
  return typeof word === "string" ? word : <Time key={order} at={word.at} zone={zone} relative="none" />;
}

function Clocks({ at, zone }: { at: string; zone: Zone }): ReactNode {
  return (
    <div className={classes.clocks}>
      <Text span inherit fw={620}>
        <Time at={at} zone={zone} relative="none" />
      </Text>
      {zone.name !== viewerZone.name && (
        <Text span size="xs" c="dimmed">
          <Time at={at} relative="none" /> for you
        </Text>
      )}
    </div>
  );
}

function Details({ details }: { details: JsonObject }): ReactNode {
  const given = Object.entries(details).filter(
    ([, value]) => !["null", "{}", "[]"].includes(JSON.stringify(value ?? null)),
  );
  if (given.length === 0) return null;
  return (
    <dl className={classes.details}>
      {given.map(([name, value]) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd>{shorten(textOf(value), LONGEST_DETAIL)}</dd>
        </Fragment>
      ))}
    </dl>
  );
}

function textOf(value: Json): string {
  if (Array.isArray(value) && value.every((item) => typeof item === "string")) return value.join(", ");
  return typeof value === "string" ? value : toYaml(value).trimEnd();
}
