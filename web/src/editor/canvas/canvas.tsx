import { movesOf } from "../draft/moves.ts";
import { DropPathContext, useStepDrag } from "./use-step-drag.ts";
import "@xyflow/react/base.css";
import { useComputedColorScheme, VisuallyHidden } from "@mantine/core";
import { Background, type Connection, ConnectionLineType, ReactFlow } from "@xyflow/react";
import { type KeyboardEvent, type ReactNode, type Ref, useMemo } from "react";
import { continues, NEXT, type Origin, stepsOf } from "../draft/paths.ts";
import { useEditing } from "../editor-context.ts";
import { describePart } from "../parts.tsx";
import { Camera } from "./camera.tsx";
import classes from "./canvas.module.css";
import { elementsOf, shapeOf } from "./elements.ts";
import { Card, Stub } from "./nodes.tsx";
import { PathLine } from "./path-line.tsx";
import { cardAfterKey } from "./walk.ts";

const NODE_TYPES = { card: Card, stub: Stub };
const EDGE_TYPES = { path: PathLine };
/** With more nodes than this, only those in view are drawn. */
const MOST_NODES_DRAWN = 40;

export function Canvas({ ref }: { ref: Ref<HTMLDivElement> }): ReactNode {
  const { definition, selection, readOnly, commands, offerSteps, removeStep, open, focus } = useEditing();
  // As text, the shape stays the same through every edit that moves nothing.
  const shape = useMemo(() => JSON.stringify(shapeOf(definition)), [definition]);
  const { layout, nodes, edges } = useMemo(() => elementsOf(JSON.parse(shape)), [shape]);
  const { dragged, dropPath, ...dragging } = useStepDrag(layout);
  const shown = useMemo(
    () =>
      dragged
        ? nodes.map((node) => (node.id === dragged.id ? { ...node, position: dragged.position, zIndex: 1 } : node))
        : nodes,
    [nodes, dragged],
  );
  const current: Origin = selection === "settings" ? "trigger" : selection;
  const { name, kind, summary } = describePart(definition, current);

  const connect = ({ source, sourceHandle, target }: Connection): void => {
    const from = source === "trigger" ? source : Number(source);
    commands.route({ from, field: JSON.parse(sourceHandle as string) }, isStub(target) ? "end" : Number(target));
  };

  const actionFor = (key: string): (() => void) | undefined => {
    const card = cardAfterKey(layout, current, key);
    if (card !== undefined) return () => open(card);
    if (key === "Enter") return () => focus("fields");
    if (readOnly) return undefined;
    if (/^p$/i.test(key)) return () => focus("paths");
    if (/^(a|\+|Insert)$/i.test(key) && (current === "trigger" || continues(stepsOf(definition)[current]))) {
      return () => offerSteps({ from: current, field: NEXT });
    }
    const isDeleting = key === "Delete" || key === "Backspace";
    return isDeleting && current !== "trigger" ? () => removeStep(current) : undefined;
  };
  const moveFor = (key: string): (() => void) | undefined => {
    if (readOnly || current === "trigger" || !/^Arrow(Up|Down)$/.test(key)) return undefined;
    const onto = movesOf(definition, current)[key === "ArrowUp" ? "up" : "down"];
    return onto && (() => commands.move(current, onto));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.target !== event.currentTarget || event.ctrlKey || event.metaKey) return;
    const action = event.altKey ? moveFor(event.key) : actionFor(event.key);
    if (action) event.preventDefault();
    action?.();
  };

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the flow is one stop for Tab, and the arrow keys move within it.
    <div ref={ref} className={classes.canvas} role="application" aria-label="Flow" tabIndex={0} onKeyDown={onKeyDown}>
      <DropPathContext value={dropPath}>
        <ReactFlow
          role="presentation"
          nodes={shown}
          edges={edges}
          nodeTypes={NODE_TYPES}
          edgeTypes={EDGE_TYPES}
          forceColorMode={useComputedColorScheme()}
          onlyRenderVisibleElements={nodes.length > MOST_NODES_DRAWN}
          onConnect={connect}
          isValidConnection={canConnect}
          connectionLineType={ConnectionLineType.SmoothStep}
          connectOnClick={false}
          nodesDraggable={!readOnly}
          nodeDragThreshold={6}
          {...dragging}
          nodesFocusable={false}
          edgesFocusable={false}
          elementsSelectable={false}
          disableKeyboardA11y
          deleteKeyCode={null}
          selectionKeyCode={null}
          panActivationKeyCode={null}
          panOnScroll
          zoomOnDoubleClick={false}
          minZoom={0.2}
          maxZoom={1.5}
        >
          <Background gap={20} size={1.6} />
          <Camera layout={layout} selection={selection} />
        </ReactFlow>
      </DropPathContext>
      <VisuallyHidden aria-live="polite">{`${name}: ${kind}. ${summary}`}</VisuallyHidden>
    </div>
  );
}

function isStub(id: string): boolean {
  return id.startsWith("stub.");
}

function canConnect({ source, target }: { source: string; target: string }): boolean {
  return source !== target && !(source === "trigger" && isStub(target));
}
