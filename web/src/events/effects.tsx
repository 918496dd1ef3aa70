import { Group, Stack, Text, ThemeIcon } from "@mantine/core";
import {
  type Icon,
  IconAlarm,
  IconAlertTriangle,
  IconBan,
  IconMinus,
  IconPlayerPause,
  IconPlayerPlay,
  IconStack2,
} from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { EffectView, EventView } from "../../../src/contract/events.ts";
import type { EffectOutcome } from "../../../src/core/event/effect.ts";
import { formatCount } from "../../../src/core/limits.ts";
import { RunLink } from "../runs/run-link.tsx";
import { Remark } from "../ui/data-table.tsx";
import { TextLink } from "../ui/link.tsx";

interface Look {
  icon: Icon;
  color: string;
  /** For what was done to a run, whose link follows. */
  verb?: string;
}

const NOTHING: Look = { icon: IconMinus, color: "gray" };
const FAILED_START: Look = { icon: IconAlertTriangle, color: "red", verb: "Left the failed" };
const LOOKS: Partial<Record<EffectOutcome, Look>> = {
  started: { icon: IconPlayerPlay, color: "green", verb: "Started" },
  woke: { icon: IconAlarm, color: "violet", verb: "Woke" },
  collected: { icon: IconStack2, color: "violet", verb: "Collected by" },
  cancelled: { icon: IconBan, color: "orange", verb: "Cancelled" },
  replaced: { icon: IconBan, color: "orange", verb: "Replaced" },
  paused: { icon: IconPlayerPause, color: "yellow" },
  too_deep: { icon: IconAlertTriangle, color: "red" },
  error: { icon: IconAlertTriangle, color: "red" },
};
const EFFECTS_IN_BRIEF = 3;

interface EffectsProps {
  event: EventView;
  /** One page of them all. Without it, the first few are shown in brief. */
  page?: EffectView[];
}

/** What an event did, or why it did nothing. */
export function Effects({ event, page }: EffectsProps): ReactNode {
  const { effects, effect_count, why_nothing, is_delivered } = event;
  const isBrief = page === undefined;
  const shown = page ?? effects.slice(0, EFFECTS_IN_BRIEF);
  const Reason = isBrief ? Remark : WholeReason;
  return (
    <Stack gap={isBrief ? 4 : "sm"} style={{ overflowWrap: "anywhere" }}>
      {why_nothing !== null && (
        <Marked {...NOTHING}>
          Did nothing<Reason>{why_nothing}</Reason>
        </Marked>
      )}
      {shown.map((effect, place) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: effects have no id, and are only ever added at the end.
        <Marked key={place} {...lookOf(effect)}>
          <EffectWords {...effect} />
          {effect.detail !== null && <Reason>{effect.detail}</Reason>}
        </Marked>
      ))}
      {isBrief && effect_count > shown.length && <Remark>And {formatCount(effect_count - shown.length)} more</Remark>}
      {!is_delivered && <Remark>Still being delivered</Remark>}
    </Stack>
  );
}

function lookOf({ outcome, detail }: EffectView): Look {
  return outcome === "started" && detail !== null ? FAILED_START : (LOOKS[outcome] ?? NOTHING);
}

function EffectWords(effect: EffectView): ReactNode {
  const { message, automation, run_id } = effect;
  const { verb } = lookOf(effect);
  const run = run_id !== null && <RunLink id={run_id} />;
  const name = (
    <TextLink to="/automations/$name/runs" params={{ name: automation }} underline="always">
      {automation}
    </TextLink>
  );
  if (verb) {
    return (
      <>
        {verb} {run} of {name}
      </>
    );
  }
  return (
    <>
      In {name}, it {message}
      {run && <> ({run})</>}
    </>
  );
}

function Marked({ icon: Picture, color, children }: Look & { children: ReactNode }): ReactNode {
  return (
    <Group gap={8} wrap="nowrap" align="flex-start">
      <ThemeIcon variant="light" color={color} size={20} radius="xl">
        <Picture size={12} stroke={2.4} />
      </ThemeIcon>
      <div>{children}</div>
    </Group>
  );
}

function WholeReason({ children }: { children: ReactNode }): ReactNode {
  return (
    <Text size="sm" c="dimmed">
      {children}
    </Text>
  );
}
