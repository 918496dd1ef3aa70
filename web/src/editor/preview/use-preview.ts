import { useDeferredValue, useMemo, useState } from "react";
import type { JsonObject } from "../../../../src/core/json.ts";
import { MINUTE } from "../../../../src/core/time/units.ts";
import { findZone, type Zone } from "../../../../src/core/time/zone.ts";
import { asObject, attempt } from "../../forms/written.ts";
import { viewerZone } from "../../time/viewer-zone.ts";
import { type PathTaken, pathTaken } from "./path-taken.ts";
import { NOTHING_SUPPOSED, type Outcome, previewWith, type Suppositions } from "./suppose.ts";

export interface Previewing {
  isShown: boolean;
  setShown(isShown: boolean): void;
  /** They outlast the panel, so that one can edit and look again. */
  supposed: Suppositions;
  setSupposed(supposed: Suppositions): void;
  /** The schedule's, or else the viewer's. */
  zone: Zone;
  outcome: Outcome | undefined;
  taken: PathTaken | undefined;
}

export function usePreview(definition: JsonObject): Previewing {
  // "Now" stands still while the preview is open, so that its times do not creep as one types.
  const [shownAt, setShownAt] = useState<number>();
  const [supposed, setSupposed] = useState(NOTHING_SUPPOSED);
  const settled = useDeferredValue(supposed);
  const { timezone } = asObject(definition.trigger);
  const zone = useMemo(() => (timezone && attempt(() => findZone(timezone))) || viewerZone, [timezone]);
  const outcome = useMemo(
    () => (shownAt === undefined ? undefined : previewWith(definition, settled, zone, shownAt)),
    [definition, settled, zone, shownAt],
  );
  return {
    isShown: shownAt !== undefined,
    setShown: (isShown) => setShownAt(isShown ? Math.floor(Date.now() / MINUTE) * MINUTE : undefined),
    supposed,
    setSupposed,
    zone,
    outcome,
    taken: useMemo(() => outcome?.run && pathTaken(definition, outcome.run), [definition, outcome]),
  };
}
