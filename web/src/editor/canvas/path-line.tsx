import { IconPlus } from "@tabler/icons-react";
import { EdgeLabelRenderer, type EdgeProps } from "@xyflow/react";
import { type ReactNode, use } from "react";
import { outletsOf } from "../draft/outlets.ts";
import { isNext, keyOf, nameOf, stepsOf } from "../draft/paths.ts";
import { useEditing } from "../editor-context.ts";
import classes from "./canvas.module.css";
import type { PathEdge } from "./elements.ts";
import type { Point, Route } from "./layout.ts";
import { DropPathContext } from "./use-step-drag.ts";

const CORNER_RADIUS = 10;

export function PathLine({ id, data }: EdgeProps<PathEdge>): ReactNode {
  const { definition, taken, readOnly, offerSteps } = useEditing();
  const { exit, points, anchor } = (data as { route: Route }).route;
  const { from, field } = exit;
  const step = from === "trigger" ? undefined : stepsOf(definition)[from];
  const label = outletsOf(step).find((outlet) => keyOf({ from, field: outlet.field }) === id)?.label;
  const source = from === "trigger" ? "the trigger" : nameOf(step, from);
  const preview = taken && (taken.exits.has(id) ? "taken" : "passed");
  const isDropPath = use(DropPathContext) === id || undefined;
  const tip = points.at(-1) as Point;
  const isEmpty = from === "trigger" && exit.to === "end";
  const isLabelled = label !== undefined && (!isNext(field) || label !== "Next");

  return (
    <>
      <g className={classes.line} data-preview={preview} data-path={id} data-drop={isDropPath}>
        <path d={roundedLine(points)} strokeDasharray={field[0] === "on_error" ? "5 4" : undefined} />
        <path d={`M${tip.x - 4} ${tip.y - 6}l4 5l4 -5`} />
      </g>
      <EdgeLabelRenderer>
        <div className={`${classes.signs} nopan`} style={{ left: anchor.x, top: anchor.y }} data-preview={preview}>
          {isLabelled && (
            <span className={classes.label} title={label}>
              {label.replaceAll("trigger.data.", "")}
            </span>
          )}
          {!readOnly && !taken && (
            <button
              type="button"
              className={classes.add}
              data-drop={isDropPath}
              data-first={isEmpty || undefined}
              tabIndex={-1}
              aria-label={
                isNext(field) ? `Add a step after ${source}` : `Add a step on the path “${label}” of ${source}`
              }
              onClick={() => offerSteps(exit)}
            >
              <IconPlus size={14} stroke={2.2} />
              {isEmpty && "Add a step"}
            </button>
          )}
        </div>
      </EdgeLabelRenderer>
    </>
  );
}

function roundedLine(points: Point[]): string {
  const toward = (from: Point, to: Point): string => {
    const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
    const share = Math.min(CORNER_RADIUS / length, 0.5);
    return `${from.x + (to.x - from.x) * share} ${from.y + (to.y - from.y) * share}`;
  };
  const parts = points.map((point, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (before === undefined) return `M${point.x} ${point.y}`;
    if (after === undefined) return `L${point.x} ${point.y - 1}`;
    return `L${toward(point, before)}Q${point.x} ${point.y} ${toward(point, after)}`;
  });
  return parts.join("");
}
