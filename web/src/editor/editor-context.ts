import { type Context, createContext, use } from "react";
import type { JsonObject } from "../../../src/core/json.ts";
import type { Problem } from "../../../src/core/problem.ts";
import type { Selection } from "./draft/history.ts";
import type { Outlet } from "./draft/paths.ts";
import type { Commands } from "./draft/use-draft.ts";
import type { PathTaken } from "./preview/path-taken.ts";
import type { Suppositions } from "./preview/suppose.ts";
import type { FocusTarget } from "./use-focus.ts";

/** What the canvas and the panel beside it share. */
export interface Editing {
  definition: JsonObject;
  selection: Selection;
  problems: Problem[];
  problemsAt: Map<Selection, Problem[]>;
  /** Set while a preview is shown. */
  taken: PathTaken | undefined;
  /** What the preview supposes, shown or not. */
  supposed: Suppositions;
  setSupposed(supposed: Suppositions): void;
  readOnly: boolean;
  commands: Commands;
  /** Asks which type of step to put on a path. */
  offerSteps(outlet: Outlet): void;
  /** Asks first if that would change where runs start. */
  removeStep(index: number): void;
  /** Shows the form of a part. */
  open(selection: Selection): void;
  /** Leads to the field or the line that a problem concerns. */
  showProblem(problem: Problem): void;
  focus(target: FocusTarget): void;
}

export const EditingContext: Context<Editing | undefined> = createContext<Editing | undefined>(undefined);

export function useEditing(): Editing {
  return use(EditingContext) as Editing;
}
