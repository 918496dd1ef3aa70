import type { Origin } from "../draft/paths.ts";
import type { Layout } from "./layout.ts";

/** The card that a key moves to. Up and down follow paths. Left and right go in reading order, and so reach all. */
export function cardAfterKey({ cards, routes }: Layout, current: Origin, key: string): Origin | undefined {
  const place = cards.findIndex(({ origin }) => origin === current);
  const [before, after] = [cards[place - 1]?.origin ?? current, cards[place + 1]?.origin ?? current];
  const exits = routes.map(({ exit }) => exit);
  const onward = exits.flatMap(({ from, to }) => (from === current && typeof to === "number" ? to : []));
  const moves: Record<string, Origin | undefined> = {
    ArrowDown: onward[0] ?? after,
    ArrowUp: exits.findLast(({ from, to }) => to === current && from !== current)?.from ?? before,
    ArrowLeft: before,
    ArrowRight: after,
    Home: "trigger",
    End: cards.at(-1)?.origin,
  };
  return moves[key];
}
