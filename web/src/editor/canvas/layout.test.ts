import fc from "fast-check";
import { expect, test } from "vitest";
import { exitsOf } from "../draft/paths.ts";
import { CARD, layOut, STUB } from "./layout.ts";
import { cardAfterKey } from "./walk.ts";

const layoutOf = (steps) => layOut(steps.length, exitsOf({ steps }));

const name = fc.constantFrom("s0", "s1", "s2", "s3", "s4", "s5", "end", "nowhere");
const anySteps = fc
  .array(
    fc.record(
      {
        type: fc.constantFrom("log", "fail"),
        next: name,
        on_error: name,
        cases: fc.array(fc.record({ next: name }), { maxLength: 3 }),
      },
      { requiredKeys: [] },
    ),
    { maxLength: 8 },
  )
  .map((steps) => steps.map((step, index) => ({ ...step, id: `s${index}` })));

test("the main path is one straight line, with side paths to its right", () => {
  const { cards } = layoutOf([{ id: "a", on_error: "c" }, { id: "b", next: "end" }, { id: "c" }]);
  const [trigger, a, b, c] = cards;
  expect(cards.map(({ origin }) => origin)).toEqual(["trigger", 0, 1, 2]);
  expect([a.x, b.x, c.y]).toEqual([trigger.x, trigger.x, b.y]);
  expect(c.x - b.x).toBeGreaterThan(CARD.width);
});

test("in any draft, no two boxes overlap and no line crosses one", () => {
  const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const boxOf = ({ x, y }, { width, height }) => ({
    left: x - width / 2,
    right: x + width / 2,
    top: y,
    bottom: y + height,
  });
  const spanOf = (a, b) => ({
    left: Math.min(a.x, b.x),
    right: Math.max(a.x, b.x),
    top: Math.min(a.y, b.y),
    bottom: Math.max(a.y, b.y),
  });
  fc.assert(
    fc.property(anySteps, (steps) => {
      const { cards, stubs, routes } = layoutOf(steps);
      const boxes = [...cards.map((card) => boxOf(card, CARD)), ...stubs.map((stub) => boxOf(stub, STUB))];
      const spans = routes.flatMap(({ points }) => points.slice(1).map((point, index) => spanOf(points[index], point)));
      expect(cards).toHaveLength(steps.length + 1);
      expect([...boxes, ...spans].flatMap(Object.values).every(Number.isFinite)).toBe(true);
      expect(boxes.filter((box) => [...boxes, ...spans].some((other) => other !== box && overlap(box, other)))).toEqual(
        [],
      );
    }),
    { numRuns: 1000 },
  );
});

test("the right arrow reaches every step of any draft", () => {
  fc.assert(
    fc.property(anySteps, (steps) => {
      const layout = layoutOf(steps);
      const reached = ["trigger"];
      while (reached.length <= steps.length) reached.push(cardAfterKey(layout, reached.at(-1), "ArrowRight"));
      expect(new Set(reached)).toEqual(new Set(["trigger", ...steps.keys()]));
    }),
  );
});

test("500 steps that each have a path to the end stay two lanes wide", () => {
  const { cards, stubs } = layoutOf(Array.from({ length: 500 }, (_, index) => ({ id: `s${index}`, on_error: "end" })));
  expect(new Set([...cards, ...stubs].map(({ x }) => x)).size).toBe(2);
});
