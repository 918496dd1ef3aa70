import type { Draft } from "./draft.ts";
import { type Origin, stepsOf } from "./paths.ts";

const MOST_UNDOS = 200;
const TYPING_PAUSE_MS = 1000;

export type Selection = Origin | "settings";

export interface Moment {
  draft: Draft;
  selection: Selection;
}

/** Edits with the same name that follow each other closely are undone together. */
export interface Burst {
  name: string;
  at: number;
}

export interface History extends Moment {
  past: Moment[];
  future: Moment[];
  burst: Burst | undefined;
  /** Rises whenever the draft changes other than by typing, so that forms drop what they hold. */
  revision: number;
}

export type Action =
  | { type: "edit"; change(draft: Draft): { draft: Draft; selection?: Selection }; burst?: Burst }
  /** Changes what goes with the definition, which is no step to undo. */
  | { type: "amend"; change(draft: Draft): Draft }
  /** Takes a draft that someone else made, which leaves nothing to undo. */
  | { type: "reset"; draft: Draft }
  | { type: "select"; selection: Selection }
  | { type: "undo" | "redo" };

export function startHistory(draft: Draft): History {
  return { draft, selection: "trigger", past: [], future: [], burst: undefined, revision: 0 };
}

export function advance(history: History, action: Action): History {
  const { draft, selection, past, future, revision } = history;
  const now: Moment = { draft, selection };
  if (action.type === "select") {
    return action.selection === selection ? history : { ...history, selection: action.selection, burst: undefined };
  }
  if (action.type === "amend") return { ...history, draft: action.change(draft) };
  if (action.type === "reset") {
    return { ...startHistory(action.draft), selection: existing(selection, action.draft), revision: revision + 1 };
  }
  if (action.type === "edit") {
    const { burst } = action;
    const changed = action.change(draft);
    if (changed.draft === draft) return history;
    const goesOn = burst && burst.name === history.burst?.name && burst.at - history.burst.at < TYPING_PAUSE_MS;
    return {
      draft: changed.draft,
      selection: existing(changed.selection ?? selection, changed.draft),
      past: goesOn ? past : [...past.slice(1 - MOST_UNDOS), now],
      future: [],
      burst,
      revision: burst ? revision : revision + 1,
    };
  }
  const moment = (action.type === "undo" ? past : future).at(-1);
  if (moment === undefined) return history;
  const stacks =
    action.type === "undo"
      ? { past: past.slice(0, -1), future: [...future, now] }
      : { past: [...past, now], future: future.slice(0, -1) };
  return { ...moment, ...stacks, burst: undefined, revision: revision + 1 };
}

function existing(selection: Selection, { definition }: Draft): Selection {
  return typeof selection === "number" && selection >= stepsOf(definition).length ? "trigger" : selection;
}
