import { Button } from "@mantine/core";
import { IconChevronLeft, IconChevronRight } from "@tabler/icons-react";
import { type ReactNode, useRef } from "react";
import { PanelFoot } from "./page.tsx";

type Cursor = string | undefined;

interface PagerProps {
  /** What is listed, as in "runs". */
  noun: string;
  cursor: Cursor;
  next: string | null | undefined;
  onChange: (cursor: Cursor) => void;
}

/** A cursor leads only to older pages, so the way back is remembered. Where it is not, Newer goes to the newest. */
export function Pager({ noun, cursor, next, onChange }: PagerProps): ReactNode {
  const cameFrom = useRef(new Map<Cursor, Cursor>());
  if (cursor === undefined && !next) return null;
  function goOlder(older: Cursor): void {
    cameFrom.current.set(older, cursor);
    onChange(older);
  }
  return (
    <PanelFoot>
      <Button
        variant="default"
        size="xs"
        leftSection={<IconChevronLeft size={14} />}
        disabled={cursor === undefined}
        onClick={() => onChange(cameFrom.current.get(cursor))}
      >
        Newer {noun}
      </Button>
      <Button
        variant="default"
        size="xs"
        rightSection={<IconChevronRight size={14} />}
        disabled={!next}
        onClick={() => goOlder(next ?? undefined)}
      >
        Older {noun}
      </Button>
    </PanelFoot>
  );
}
