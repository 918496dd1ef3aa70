import type { Flow, FlowNode } from "./flow.ts";

export interface Wait {
  node: FlowNode;
  /** Missing if only the run can tell. */
  waitMs: number | undefined;
}

interface Way {
  waits: Wait[];
  /** Equal for ways that wait alike. */
  signature: string;
  totalMs: number;
  isPreferred: boolean;
}

/**
 * The waiting on the `most` longest paths through a flow, where paths that wait alike count as one. Those that wait
 * at the step `preferred` come first. Each step keeps only that many ways to it, since paths can be exponentially many.
 */
export function longestWays({ order }: Flow, most: number, preferred?: number): Wait[][] {
  const start: Way = { waits: [], signature: "", totalMs: 0, isPreferred: false };
  const waysTo = new Map<FlowNode | null | undefined, Way[]>([[order[0], [start]]]);
  for (const node of order) {
    const { fixedWaitMs, awaits, type } = node.definition ?? {};
    for (const { to, waitMs = fixedWaitMs } of node.exits) {
      const pass = (way: Way): Way => ({
        waits: [...way.waits, { node, waitMs }],
        signature: `${way.signature} ${node.index}:${waitMs}`,
        totalMs: way.totalMs + (waitMs ?? 0),
        isPreferred: way.isPreferred || node.index === preferred,
      });
      const arriving = waysTo.get(node) ?? [];
      const leaving = type === "delay" || awaits ? arriving.map(pass) : arriving;
      const distinct = new Map([...(waysTo.get(to) ?? []), ...leaving].map((way) => [way.signature, way]));
      const ranked = [...distinct.values()].sort((a, b) => +b.isPreferred - +a.isPreferred || b.totalMs - a.totalMs);
      waysTo.set(to, ranked.slice(0, most));
    }
  }
  return (waysTo.get(null) ?? []).map(({ waits }) => waits);
}
