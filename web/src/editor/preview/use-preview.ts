import { useQuery } from "@tanstack/react-query";
import { useDeferredValue, useMemo, useState } from "react";
import type { JsonObject } from "../../../../src/core/json.ts";
import { LIMITS } from "../../../../src/core/limits.ts";
import { MINUTE } from "../../../../src/core/time/units.ts";
import { findZone, type Zone } from "../../../../src/core/time/zone.ts";
import { api } from "../../api/client.ts";
import { keys } from "../../api/keys.ts";
import { useDayLists } from "../../calendars/use-day-lists.ts";
import { asObject, attempt } from "../../forms/written.ts";
import { viewerZone } from "../../time/viewer-zone.ts";
import { type PathTaken, pathTaken } from "./path-taken.ts";
import { NOTHING_SUPPOSED, type Outcome, previewWith, type Suppositions } from "./suppose.ts";
import { useCalled } from "./use-called.ts";

export interface Previewing {
  isShown: boolean;
  setShown(isShown: boolean): void;
  /** They outlast the panel, so that one can edit and look again. */
  supposed: Suppositions;
  setSupposed(supposed: Suppositions): void;
  /** They hold wherever no other value is supposed. */
  workspaceVars: Record<string, string>;
  /** The schedule's, or else the viewer's. */
  zone: Zone;
  /** The live versions of the automations that the draft calls. */
  called: JsonObject[];
  /** Why they, or their calendars, have not arrived. */
  loadError: unknown;
  outcome: Outcome | undefined;
  taken: PathTaken | undefined;
}

const thisMinute = (): number => Math.floor(Date.now() / MINUTE) * MINUTE;

/** With `given`, it starts as shown, and supposes those. */
export function usePreview(definition: JsonObject, given?: Suppositions): Previewing {
  // "Now" stands still while the preview is open, so that its times do not creep as one types.
  const [shownAt, setShownAt] = useState(given && thisMinute());
  const [supposed, setSupposed] = useState(given ?? NOTHING_SUPPOSED);
  const { data: listed } = useQuery({
    queryKey: [...keys.variables, "previewed"],
    queryFn: () => api.listVariables({ limit: LIMITS.pageSize }),
    enabled: shownAt !== undefined,
  });
  const workspaceVars = useMemo(
    () => Object.fromEntries(listed?.data.map(({ name, value }) => [name, value]) ?? []),
    [listed],
  );
  const typed = useDeferredValue(supposed);
  const settled = useMemo(() => ({ ...typed, vars: { ...workspaceVars, ...typed.vars } }), [typed, workspaceVars]);
  const { timezone } = asObject(definition.trigger);
  const zone = useMemo(() => (timezone && attempt(() => findZone(timezone))) || viewerZone, [timezone]);
  const { called, error } = useCalled(definition, shownAt !== undefined);
  const { dayLists, isComplete, error: daysError } = useDayLists(definition, called);
  // Without its calendars, a called automation would seem to have errors.
  const isReady = called !== undefined && (isComplete || called.length === 0);
  const outcome = useMemo(
    () =>
      shownAt === undefined || !isReady ? undefined : previewWith(definition, settled, zone, shownAt, dayLists, called),
    [definition, settled, zone, shownAt, dayLists, called, isReady],
  );
  return {
    isShown: shownAt !== undefined,
    setShown: (isShown) => setShownAt(isShown ? thisMinute() : undefined),
    supposed,
    setSupposed,
    workspaceVars,
    zone,
    called: called ?? [],
    loadError: error ?? daysError,
    outcome,
    taken: useMemo(() => outcome?.run && pathTaken(definition, outcome.run), [definition, outcome]),
  };
}
