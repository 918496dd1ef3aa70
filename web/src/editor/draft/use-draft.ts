import { useMemo, useReducer } from "react";
import type { Json, JsonObject } from "../../../../src/core/json.ts";
import { findStepKind } from "../../forms/step-kinds.ts";
import { type Draft, draftFromText } from "./draft.ts";
import { deleteStep, type Edited, insertStep, routePath } from "./edits.ts";
import { type FieldPath, withField } from "./fields.ts";
import { type Action, advance, type Burst, type History, type Selection, startHistory } from "./history.ts";
import type { Outlet } from "./paths.ts";
import { renameStep } from "./rename.ts";

export interface Commands {
  select(selection: Selection): void;
  setField(path: FieldPath, value: Json | undefined): void;
  setText(text: string): void;
  insert(outlet: Outlet, type: string): void;
  route(outlet: Outlet, to: number | "end"): void;
  rename(index: number, id: string): void;
  remove(index: number): void;
  replace(draft: Draft): void;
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
  const edit = (change: (definition: JsonObject) => Partial<Edited>, burst?: Burst): void =>
    dispatch({
      type: "edit",
      burst,
      change(draft) {
        // Writing the YAML afresh would drop the text that cannot be read.
        if (draft.faults) return { draft };
        const { definition = draft.definition, focus } = change(draft.definition);
        return { draft: definition === draft.definition ? draft : { definition }, selection: focus };
      },
    });
  // These two leave the form in place, as the keyboard's focus may be in it.
  const once = (): Burst => burstFor(`once ${performance.now()}`);

  return {
    select: (selection) => dispatch({ type: "select", selection }),
    setField: (path, value) =>
      edit((definition) => ({ definition: withField(definition, path, value) }), burstFor(JSON.stringify(path))),
    setText: (text) =>
      dispatch({
        type: "edit",
        burst: burstFor("text"),
        change: ({ definition }) => ({ draft: draftFromText(text, definition) }),
      }),
    route: (outlet, to) => edit((definition) => routePath(definition, outlet, to), once()),
    rename: (index, id) => edit((definition) => ({ definition: renameStep(definition, index, id) }), once()),
    insert: (outlet, type) =>
      edit((definition) => insertStep(definition, outlet, { type, ...findStepKind(type)?.blank() })),
    remove: (index) => edit((definition) => deleteStep(definition, index)),
    replace: (draft) => dispatch({ type: "edit", change: () => ({ draft }) }),
    undo: () => dispatch({ type: "undo" }),
    redo: () => dispatch({ type: "redo" }),
  };
}
