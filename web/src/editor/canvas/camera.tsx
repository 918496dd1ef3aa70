import { ActionIcon, Tooltip } from "@mantine/core";
import { IconFocusCentered, IconMinus, IconPlus } from "@tabler/icons-react";
import { Panel, useReactFlow, useViewportStore } from "@xyflow/react";
import { type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import type { Selection } from "../draft/history.ts";
import { CARD, type Layout, STUB } from "./layout.ts";

const MARGIN = 28;
/** A flow that would need less than this to fit starts at its top instead. */
const LEAST_READABLE_ZOOM = 0.66;

/** Frames the flow at first, keeps the selected card in view, and holds the zoom buttons. */
export function Camera({ layout, selection }: { layout: Layout; selection: Selection }): ReactNode {
  const flow = useReactFlow();
  const width = useViewportStore((state) => state.width);
  const height = useViewportStore((state) => state.height);
  const isFramed = useRef(false);
  const isReady = flow.viewportInitialized && height > 0;

  const frame = (): void => {
    const boxes = [...layout.cards, ...layout.stubs];
    const right = Math.max(...boxes.map(({ x }) => x + CARD.width / 2));
    const bottom = Math.max(...layout.cards.map(({ y }) => y + CARD.height), ...boxes.map(({ y }) => y + STUB.height));
    const fitting = Math.min((width - 2 * MARGIN) / right, (height - 2 * MARGIN) / bottom, 1);
    const zoom = fitting < LEAST_READABLE_ZOOM ? 0.85 : fitting;
    void flow.setViewport({ x: Math.max(MARGIN, (width - right * zoom) / 2), y: MARGIN, zoom });
  };
  const card = layout.cards.find(({ origin }) => origin === selection);
  const reveal = useEffectEvent((cardX: number | undefined, cardY: number | undefined): void => {
    if (!isFramed.current) frame();
    isFramed.current = true;
    if (cardX === undefined || cardY === undefined) return;
    const { x, y, zoom } = flow.getViewport();
    const shift = (start: number, length: number, room: number): number =>
      Math.max(MARGIN - start, Math.min(0, room - MARGIN - start - length));
    const dx = shift(x + (cardX - CARD.width / 2) * zoom, CARD.width * zoom, width);
    // The button under the card should show too.
    const dy = shift(y + cardY * zoom, (CARD.height + 60) * zoom, height);
    if (dx !== 0 || dy !== 0) void flow.setViewport({ x: x + dx, y: y + dy, zoom });
  });
  useEffect(() => {
    if (isReady && width > 0) reveal(card?.x, card?.y);
  }, [isReady, width, card?.x, card?.y]);

  const buttons = [
    { label: "Zoom in", icon: IconPlus, act: () => flow.zoomIn() },
    { label: "Zoom out", icon: IconMinus, act: () => flow.zoomOut() },
    { label: "Reset the view", icon: IconFocusCentered, act: frame },
  ];
  return (
    <Panel position="bottom-left">
      <ActionIcon.Group orientation="vertical">
        {buttons.map(({ label, icon: Picture, act }) => (
          <Tooltip key={label} label={label} position="right">
            <ActionIcon variant="default" aria-label={label} onClick={act}>
              <Picture size={15} />
            </ActionIcon>
          </Tooltip>
        ))}
      </ActionIcon.Group>
    </Panel>
  );
}
