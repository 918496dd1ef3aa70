import type { Json } from "../../../src/core/json.ts";
import { STEP_TYPES } from "../../../src/core/steps/step-types.ts";
import type { StepKind } from "./step-kind.ts";
import { asWord } from "./written.ts";

const FOUND = Object.values(import.meta.glob<StepKind>("./*/*-step.tsx", { eager: true, import: "kind" }));

export const STEP_KINDS: StepKind[] = STEP_TYPES.flatMap(({ type }) => FOUND.filter((kind) => kind.type === type));

export function findStepKind(type: Json | undefined): StepKind | undefined {
  return STEP_KINDS.find((kind) => kind.type === asWord(type));
}
