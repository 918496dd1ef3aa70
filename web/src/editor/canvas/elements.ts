// The layout as the nodes and edges that React Flow draws. They hold only geometry, and read the rest
// from the editor, so that typing in a form changes none of them.
import { type Edge, type Node, type NodeHandle, Position } from "@xyflow/react";
import type { JsonObject } from "../../../../src/core/json.ts";
import type { FieldPath } from "../draft/fields.ts";
import { outletsOf } from "../draft/outlets.ts";
import { type Exit, exitsOf, keyOf, NEXT, type Origin, stepsOf } from "../draft/paths.ts";
import { type Box, CARD, type Layout, layOut, type Point, portOffset, type Route, STUB } from "./layout.ts";

const PORT_SIZE = 10;

/** Where a path can be dragged from. Its point is relative to the card. */
export interface Port extends Point {
  id: string;
  field: FieldPath;
  isUsed: boolean;
}

export type CardNode = Node<{ origin: Origin; ports: Port[] }, "card">;
export type StubNode = Node<{ exit: Exit }, "stub">;
export type PathEdge = Edge<{ route: Route }, "path">;

/** All that the geometry depends on. */
export interface Shape {
  exits: Exit[];
  /** The paths that each step could have. */
  outlets: FieldPath[][];
}

export interface Elements {
  layout: Layout;
  nodes: (CardNode | StubNode)[];
  edges: PathEdge[];
}

export function shapeOf(definition: JsonObject): Shape {
  const outlets = stepsOf(definition).map((step) => outletsOf(step).map(({ field }) => field));
  return { exits: exitsOf(definition), outlets };
}

export function elementsOf({ exits, outlets }: Shape): Elements {
  const layout = layOut(outlets.length, exits);
  const cards = layout.cards.map((card): CardNode => {
    const { origin } = card;
    const used = exits.filter(({ from }) => from === origin).map(({ field }) => field);
    const ports = portsOf(used, origin === "trigger" ? [NEXT] : (outlets[origin] ?? []));
    return {
      ...frameOf(card, CARD, ports),
      type: "card",
      data: { origin, ports },
      ...(origin === "trigger" && { draggable: false }),
    };
  });
  const stubs = layout.stubs.map(
    (stub): StubNode => ({ ...frameOf(stub, STUB, []), type: "stub", draggable: false, data: { exit: stub.exit } }),
  );
  const edges = layout.routes.map(
    (route): PathEdge => ({
      id: keyOf(route.exit),
      type: "path",
      source: String(route.exit.from),
      target: route.targetId,
      data: { route },
      ariaRole: "presentation",
      domAttributes: { "aria-hidden": true },
    }),
  );
  return { layout, nodes: [...cards, ...stubs], edges };
}

/** Paths in use leave by the foot of the card. Those that are not wait on its right side. */
function portsOf(used: FieldPath[], possible: FieldPath[]): Port[] {
  const usedIds = used.map((field) => JSON.stringify(field));
  const spare = possible.filter((field) => !usedIds.includes(JSON.stringify(field)));
  const port = (field: FieldPath, isUsed: boolean, x: number, y: number): Port => {
    return { id: JSON.stringify(field), field, isUsed, x, y };
  };
  return [
    ...used.map((field, index) => port(field, true, CARD.width / 2 + portOffset(index, used.length), CARD.height)),
    ...spare.map((field, index) => port(field, false, CARD.width, (CARD.height * (index + 1)) / (spare.length + 1))),
  ];
}

/** With its size and handles given, a node needs no measuring, and is not drawn until it scrolls into view. */
function frameOf({ id, x, y }: Box, size: typeof CARD, ports: Port[]): Omit<Node, "data" | "type"> {
  const sources = ports.map(
    (port): NodeHandle => ({
      id: port.id,
      type: "source",
      position: port.isUsed ? Position.Bottom : Position.Right,
      x: port.x - PORT_SIZE / 2,
      y: port.y - PORT_SIZE / 2,
      width: PORT_SIZE,
      height: PORT_SIZE,
    }),
  );
  return {
    id,
    position: { x: x - size.width / 2, y },
    ...size,
    handles: [{ type: "target", position: Position.Top, x: 0, y: 0, ...size }, ...sources],
    style: { pointerEvents: "all" },
    domAttributes: { "aria-roledescription": undefined },
  };
}
