import { Tooltip, VisuallyHidden } from "@mantine/core";
import { IconFlag, IconUnlink } from "@tabler/icons-react";
import { Handle, type NodeProps, Position } from "@xyflow/react";
import type { CSSProperties, ReactNode } from "react";
import { isError, type Problem } from "../../../../src/core/problem.ts";
import { STATUS_LOOKS } from "../../ui/status-badge.tsx";
import { outletsOf } from "../draft/outlets.ts";
import { keyOf, stepsOf } from "../draft/paths.ts";
import { useEditing } from "../editor-context.ts";
import { describePart, PartIcon } from "../parts.tsx";
import { countProblems, ProblemIcon } from "../problem-list.tsx";
import classes from "./canvas.module.css";
import type { CardNode, Port, StubNode } from "./elements.ts";

const MOST_PROBLEMS_IN_HINT = 3;

export function Card({ data: { origin, ports } }: NodeProps<CardNode>): ReactNode {
  const { definition, selection, problemsAt, taken, readOnly, open, focus } = useEditing();
  const part = describePart(definition, origin);
  // A flow without steps is no fault of its trigger.
  const problems = problemsAt.get(origin)?.filter(({ path }) => path !== "steps") ?? [];
  const entered = origin === "trigger" ? undefined : taken?.steps.get(origin);
  const outcome = entered && STATUS_LOOKS[entered.status];
  const outlets = origin === "trigger" ? [] : outletsOf(stepsOf(definition)[origin]);
  const labelOf = (port: Port): string =>
    outlets.find(({ field }) => JSON.stringify(field) === port.id)?.label ?? "First step";

  return (
    <div
      className={classes.frame}
      style={outcome && ({ "--taken": `var(--mantine-color-${outcome.color}-outline)` } as CSSProperties)}
      data-selected={selection === origin || undefined}
      data-preview={taken && (origin === "trigger" || entered ? "taken" : "passed")}
    >
      <button
        type="button"
        className={classes.card}
        tabIndex={-1}
        aria-current={selection === origin}
        data-wrong={problems.some(isError) || undefined}
        onClick={() => {
          open(origin);
          focus("canvas");
        }}
      >
        <PartIcon look={part} />
        <span className={classes.words}>
          <span className={classes.heading}>
            <span className={classes.name}>{part.name}</span>
            <span className={classes.kind}>{part.kind}</span>
          </span>
          <span className={classes.summary} title={part.summary}>
            {part.summary}
          </span>
        </span>
        {outcome ? (
          <span className={classes.outcome} style={{ background: `var(--mantine-color-${outcome.color}-filled)` }}>
            <outcome.icon size={12} stroke={3} />
            <VisuallyHidden>{outcome.label}</VisuallyHidden>
          </span>
        ) : (
          <ProblemMark problems={problems} />
        )}
      </button>
      <DropArea isOpen={origin !== "trigger"} />
      {ports.map((port) => (
        <Tooltip key={port.id} label={`${labelOf(port)}: drag to a step`} disabled={readOnly} position="right">
          <Handle
            id={port.id}
            type="source"
            position={port.isUsed ? Position.Bottom : Position.Right}
            className={classes.port}
            style={{ left: port.x, top: port.y }}
            data-spare={!port.isUsed || undefined}
            isConnectable={!readOnly}
          />
        </Tooltip>
      ))}
    </div>
  );
}

function ProblemMark({ problems }: { problems: Problem[] }): ReactNode {
  if (problems.length === 0) return null;
  const hint = problems.slice(0, MOST_PROBLEMS_IN_HINT).map(({ message }) => message);
  return (
    <Tooltip label={hint.join("\n")} multiline maw={360} style={{ whiteSpace: "pre-line" }}>
      <span className={classes.mark}>
        <ProblemIcon isGrave={problems.some(isError)} size={20} />
        <VisuallyHidden>{countProblems(problems)}</VisuallyHidden>
      </span>
    </Tooltip>
  );
}

export function Stub({ data: { exit } }: NodeProps<StubNode>): ReactNode {
  const { taken } = useEditing();
  const missing = typeof exit.to === "object" ? exit.to.unknown : undefined;
  return (
    <div className={classes.frame} data-preview={taken && (taken.exits.has(keyOf(exit)) ? "taken" : "passed")}>
      <div className={classes.stub} data-wrong={missing !== undefined || undefined} title={missing}>
        {missing === undefined ? <IconFlag size={13} /> : <IconUnlink size={13} />}
        <span>{missing === undefined ? "End" : `No “${missing}”`}</span>
      </div>
      <DropArea isOpen={missing === undefined} />
    </div>
  );
}

/** Covers the node, and takes the pointer only while a path is being dragged. */
function DropArea({ isOpen }: { isOpen: boolean }): ReactNode {
  return (
    <Handle
      type="target"
      position={Position.Top}
      className={classes.drop}
      isConnectable={isOpen}
      isConnectableStart={false}
    />
  );
}
