import { ThemeIcon } from "@mantine/core";
import {
  IconAdjustments,
  IconBolt,
  IconCalendarTime,
  IconHandClick,
  IconQuestionMark,
  type TablerIcon,
} from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { JsonObject } from "../../../src/core/json.ts";
import { findStepKind } from "../forms/step-kinds.ts";
import { triggerSummary } from "../forms/summaries.ts";
import { asObject } from "../forms/written.ts";
import type { Selection } from "./draft/history.ts";
import { nameOf, stepsOf, typeOf } from "./draft/paths.ts";

export interface Look {
  icon: TablerIcon;
  color: string;
}

export interface Part extends Look {
  name: string;
  /** Its type, in words. */
  kind: string;
  summary: string;
}

const TRIGGERS = new Map([
  ["schedule", { icon: IconCalendarTime, kind: "Schedule" }],
  ["manual", { icon: IconHandClick, kind: "By hand" }],
  ["event", { icon: IconBolt, kind: "Event" }],
]);

/** How the trigger, a step or the settings are shown, wherever they are. */
export function describePart(definition: JsonObject, place: Selection): Part {
  if (place === "settings") {
    return { name: "Settings", kind: "The whole automation", summary: "", icon: IconAdjustments, color: "gray" };
  }
  if (place === "trigger") {
    const look = TRIGGERS.get(typeOf(definition.trigger)) ?? { icon: IconQuestionMark, kind: "Not chosen" };
    return { ...look, name: "Trigger", color: "dusk", summary: triggerSummary(definition.trigger) };
  }
  const step = asObject(stepsOf(definition)[place]);
  const name = nameOf(step, place);
  const kind = findStepKind(step.type);
  if (kind) return { name, kind: kind.label, summary: kind.summary(step), icon: kind.icon, color: kind.color };
  return { name, kind: "Unknown type", summary: "Choose a type for this step", icon: IconQuestionMark, color: "gray" };
}

export function PartIcon({ look: { icon: Picture, color }, size = 36 }: { look: Look; size?: number }): ReactNode {
  return (
    <ThemeIcon component="span" variant="light" color={color} size={size} radius={size / 4}>
      <Picture size={Math.round(size * 0.56)} stroke={1.8} />
    </ThemeIcon>
  );
}
