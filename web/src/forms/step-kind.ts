import type { TablerIcon } from "@tabler/icons-react";
import type { ComponentType } from "react";
import type { JsonObject } from "../../../src/core/json.ts";

/** How the editor shows a type of step. Each file named `TYPE-step.tsx` exports one, as `kind`. */
export interface StepKind {
  type: string;
  label: string;
  description: string;
  icon: TablerIcon;
  /** A colour of the theme. */
  color: string;
  /** A new step's fields, without `id` and `type`. */
  blank?(): JsonObject;
  /** For the canvas. The fields are as written, and may be wrong. */
  summary(step: JsonObject): string;
  /** The controls for its own fields. The editor shows its id and its paths. */
  Fields: ComponentType<{ index: number }>;
}
