// Dragging a step's card onto a path moves the step there. The layout itself is never changed by hand.
import type { Node, OnNodeDrag } from "@xyflow/react";
import { type Context, createContext, useState } from "react";
import { movesOf } from "../draft/moves.ts";
import { keyOf } from "../draft/paths.ts";
import { useEditing } from "../editor-context.ts";
import { CARD, type Layout, type Point, type Route } from "./layout.ts";

/** A card that is let go further than this from any path goes back. */
const REACH = 150;

/** The key of the path that the card being dragged would be put on. */
export const DropPathContext: Context<string | undefined> = createContext<string | undefined>(undefined);

interface StepDrag {
  dragged: Pick<Node, "id" | "position"> | undefined;
  dropPath: string | undefined;
  onNodeDrag: OnNodeDrag;
  onNodeDragStop: OnNodeDrag;
}

export function useStepDrag({ cards, routes }: Layout): StepDrag {
  const { definition, commands, focus } = useEditing();
  const [drag, setDrag] = useState<{ node: Node; route: Route | undefined }>();

  const routeUnder = ({ id, position }: Node): Route | undefined => {
    const home = cards.find((card) => card.id === id) as Point;
    // A path is a little nearer to the card below it, so this tips a card dropped on another past that one.
    const lead = position.y > home.y ? CARD.height / 4 : -CARD.height / 4;
    const middle = { x: position.x + CARD.width / 2, y: position.y + CARD.height / 2 + lead };
    const distanceTo = ({ anchor }: Route): number => Math.hypot(anchor.x - middle.x, anchor.y - middle.y);
    const reach = Math.min(REACH, Math.hypot(middle.x - home.x, position.y - home.y));
    const { canGoOn } = movesOf(definition, Number(id));
    const near = routes.filter((route) => distanceTo(route) < reach && canGoOn(route.exit));
    return near.sort((a, b) => distanceTo(a) - distanceTo(b))[0];
  };
  return {
    dragged: drag?.node,
    dropPath: drag?.route && keyOf(drag.route.exit),
    onNodeDrag: (_event, node) => setDrag({ node, route: routeUnder(node) }),
    onNodeDragStop(_event, node) {
      const route = routeUnder(node);
      setDrag(undefined);
      if (route) commands.move(Number(node.id), [route.exit]);
      focus("canvas");
    },
  };
}
