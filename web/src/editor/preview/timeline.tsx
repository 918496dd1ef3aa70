import { Anchor, Button, Text } from "@mantine/core";
import { IconFlag, IconPlayerPlay } from "@tabler/icons-react";
import { Fragment, type ReactNode, useMemo, useState } from "react";
import type { PreviewView } from "../../../../src/core/foresight/preview.ts";
import type { Json, JsonObject } from "../../../../src/core/json.ts";
import type { RunView, StepView } from "../../../../src/core/run/view.ts";
import type { Zone } from "../../../../src/core/time/zone.ts";
import { plural, shorten } from "../../../../src/core/wording.ts";
import { toYaml } from "../../../../src/document/write.ts";
import { findStepKind } from "../../forms/step-kinds.ts";
import { asObject } from "../../forms/written.ts";
import { Time } from "../../time/time.tsx";
import { viewerZone } from "../../time/viewer-zone.ts";
import { SentMail } from "../../ui/mail-view.tsx";
import { STATUS_LOOKS, StatusBadge } from "../../ui/status-badge.tsx";
import { indexById, stepsOf } from "../draft/paths.ts";
import { useEditing } from "../editor-context.ts";
import { describePart, type Look, PartIcon } from "../parts.tsx";
import { type Moment, momentsOf, timeBetween } from "./moments.ts";
import classes from "./timeline.module.css";

const PAGE = 60;
const LONGEST_DETAIL = 1500;

/** What the timelines of a run and of its children share. */
interface Previewed {
  zone: Zone;
  called: JsonObject[];
  /** The children, and theirs. */
  runs: PreviewView["children"];
}

interface TimelineProps {
  run: RunView;
  preview: Previewed;
  label?: string;
  /** When a child's caller gives it up. */
  stoppedAt?: string | undefined;
}

export function Timeline({ run, preview, label = "Timeline", stoppedAt }: TimelineProps): ReactNode {
  const { definition: draft, open } = useEditing();
  const { zone, called } = preview;
  const isChild = run.parent !== null;
  const definition = (isChild && called.find(({ name }) => name === run.automation)) || draft;
  const moments = useMemo(() => momentsOf(run, stoppedAt), [run, stoppedAt]);
  const [shown, setShown] = useState(PAGE);
  const indexes = indexById(stepsOf(definition));

  const row = (moment: Moment, place: number): ReactNode => {
    const { at, step, kind, words, tone, details, sending, reasons } = moment;
    const before = moments[place - 1]?.at;
    const index = step && indexes.get(step.id);
    let look: Look = describePart(definition, index ?? "trigger");
    if (kind === "start" && isChild) look = findStepKind("call") ?? look;
    if (kind === "continuation" && tone === undefined) look = { ...look, icon: IconPlayerPlay };
    if (kind === "end") look = { icon: IconFlag, color: STATUS_LOOKS[stoppedAt ? "cancelled" : run.status].color };
    return (
      <li key={place}>
        {before !== undefined && before !== at && <div className={classes.gap}>{timeBetween(before, at)} later</div>}
        {before !== at && <Clocks at={at} zone={zone} />}
        <div className={classes.moment} data-tone={tone}>
          <PartIcon look={look} size={24} />
          <div>
            {isChild && step && <b>{step.id}</b>}
            {!isChild && index !== undefined && (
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
            {step && sending && <SentMail id={step.id} sending={sending} />}
          </div>
        </div>
        {kind === "entry" && step?.type === "call" && tone !== "error" && (
          <CalledRuns {...{ run, step, preview, stoppedAt }} />
        )}
      </li>
    );
  };
  return (
    <>
      <ol className={classes.timeline} aria-label={label}>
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

function CalledRuns({ run, step, preview, stoppedAt }: TimelineProps & { step: StepView }): ReactNode {
  const { automation, count = 1, wait } = asObject(step.input as Json);
  const children = preview.runs.filter((child) => child.parent === run.id && child.step === step.id);
  const others = Number(count) - children.length;
  const ends = wait === false ? [] : [stoppedAt, step.finished_at ?? run.finished_at];
  const [waitsUntil] = ends.filter((at) => typeof at === "string").sort();
  const isPublished = preview.called.some(({ name }) => name === automation);
  const why = isPublished ? "The preview goes into only the first few runs" : `${automation} is not published`;
  return (
    <div className={classes.children}>
      {children.map((child, index) => {
        const title = `Run ${index + 1} of ${automation}`;
        const isStopped = waitsUntil !== undefined && waitsUntil < (child.finished_at ?? "");
        return (
          <details key={child.id} open={index === 0}>
            <summary className="mantine-focus-auto">
              <b>{title}</b> {child.key} <StatusBadge status={isStopped ? "cancelled" : child.status} />
            </summary>
            <Timeline run={child} preview={preview} label={title} stoppedAt={isStopped ? waitsUntil : undefined} />
          </details>
        );
      })}
      {others > 0 && (
        <Text size="xs" c="dimmed">
          {why}, so {plural(others, children.length > 0 ? "other run" : "run")} {others === 1 ? "is" : "are"} taken to
          succeed at once, with no result.
        </Text>
      )}
    </div>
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
