import { useMemo, useReducer } from "react";
import type { Json, JsonObject } from "../../../../src/core/json.ts";
import type { PendingInputs } from "../../forms/fields/pending.ts";
import { findStepKind } from "../../forms/step-kinds.ts";
import { commentsOf, type Draft, draftFromText, writtenOf } from "./draft.ts";
import { deleteStep, type Edited, insertStep, moveStep, routePath } from "./edits.ts";
import { type FieldPath, withField } from "./fields.ts";
import { type Action, advance, type Burst, type History, type Selection, startHistory } from "./history.ts";
import type { Outlet } from "./paths.ts";
import { carryPending, withPending } from "./pending.ts";
import { renameStep } from "./rename.ts";

export interface Commands {
  select(selection: Selection): void;
  setField(path: FieldPath, value: Json | undefined): void;
  setText(text: string): void;
  setPending: PendingInputs["set"];
  insert(outlet: Outlet, type: string): void;
  route(outlet: Outlet, to: number | "end"): void;
  rename(index: number, id: string): void;
  move(index: number, onto: Outlet[]): void;
  remove(index: number): void;
  replace(draft: Draft): void;
  reset(draft: Draft): void;
  undo(): void;
  redo(): void;
}

export function useDraft(first: Draft): [History, Commands] {
  const [history, dispatch] = useReducer(advance, first, startHistory);
  return [history, useMemo(() => commandsFor(dispatch), [])];
}

function commandsFor(dispatch: (action: Action) => void): Commands {
  let ofThisEvent: Burst | undefined;
  /** Everything that one event changes belongs to the burst of its first change. */
  const burstFor = (name: string): Burst => {
    if (ofThisEvent === undefined) queueMicrotask(() => (ofThisEvent = undefined));
    ofThisEvent ??= { name, at: performance.now() };
    return ofThisEvent;
  };
  const edit = (change: (definition: JsonObject) => Partial<Edited>, burst?: Burst, isTyping = false): void =>
    dispatch({
      type: "edit",
      burst,
      change(draft) {
        // Writing the YAML afresh would drop the text that cannot be read.
        if (draft.faults) return { draft };
        const { definition = draft.definition, focus } = change(draft.definition);
        if (definition === draft.definition) return { draft, selection: focus };
        const edited = carryPending(draft, { definition, commented: commentsOf(draft) });
        // Comments follow a step through each move or renaming. A field that is emptied and filled again keeps its own.
        return {
          draft: isTyping ? edited : { ...edited, commented: writtenOf(edited).yaml ?? undefined },
          selection: focus,
        };
      },
    });
  // These two leave the form in place, as the keyboard's focus may be in it.
  const once = (): Burst => burstFor(`once ${performance.now()}`);

  return {
    select: (selection) => dispatch({ type: "select", selection }),
    setField: (path, value) =>
      edit((definition) => ({ definition: withField(definition, path, value) }), burstFor(JSON.stringify(path)), true),
    setText: (text) =>
      dispatch({
        type: "edit",
        burst: burstFor("text"),
        change: (draft) => ({
          draft: carryPending(draft, { ...draftFromText(text, draft.definition), commented: commentsOf(draft) }),
        }),
      }),
    setPending: (path, input) => dispatch({ type: "amend", change: (draft) => withPending(draft, path, input) }),
    route: (outlet, to) => edit((definition) => routePath(definition, outlet, to), once()),
    rename: (index, id) => edit((definition) => ({ definition: renameStep(definition, index, id) }), once()),
    insert: (outlet, type) =>
      edit((definition) => insertStep(definition, outlet, { type, ...findStepKind(type)?.blank?.() })),
    move: (index, onto) => edit((definition) => moveStep(definition, index, onto)),
    remove: (index) => edit((definition) => deleteStep(definition, index)),
    replace: (draft) => dispatch({ type: "edit", change: () => ({ draft }) }),
    reset: (draft) => dispatch({ type: "reset", draft }),
    undo: () => dispatch({ type: "undo" }),
    redo: () => dispatch({ type: "redo" }),
  };
}
