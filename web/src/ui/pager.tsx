import { Button } from "@mantine/core";
import { IconChevronLeft, IconChevronRight } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { PanelFoot } from "./page.tsx";

type Cursor = string | undefined;

interface PagerProps {
  /** What is listed, as in "runs". */
  noun: string;
  cursor: Cursor;
  next: string | null | undefined;
  onChange: (cursor: Cursor) => void;
  isOldestFirst?: boolean;
}

/**
 * A cursor leads only onward, so the tab remembers the way back, also across other pages and reloads.
 * Where it has not come that way, back is to the first page.
 */
export function Pager({ noun, cursor, next, onChange, isOldestFirst }: PagerProps): ReactNode {
  if (cursor === undefined && !next) return null;
  const [back, onward] = isOldestFirst ? ["Earlier", "Later"] : ["Newer", "Older"];
  const slotOf = (page: Cursor): string => `belfry.page-before ${location.pathname} ${noun} ${page}`;
  function goOn(following: Cursor): void {
    sessionStorage.setItem(slotOf(following), cursor ?? "");
    onChange(following);
  }
  return (
    <PanelFoot>
      <Button
        variant="default"
        size="xs"
        leftSection={<IconChevronLeft size={14} />}
        disabled={cursor === undefined}
        onClick={() => onChange(sessionStorage.getItem(slotOf(cursor)) || undefined)}
      >
        {back} {noun}
      </Button>
      <Button
        variant="default"
        size="xs"
        rightSection={<IconChevronRight size={14} />}
        disabled={!next}
        onClick={() => goOn(next ?? undefined)}
      >
        {onward} {noun}
      </Button>
    </PanelFoot>
  );
}
