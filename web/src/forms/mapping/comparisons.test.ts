import fc from "fast-check";
import { expect, test } from "vitest";
import { condition } from "../../../../src/core/expression/fields.ts";
import { readComparisons, TESTS, takesOperand, writeComparisons } from "./comparisons.ts";

test.each([
  "trigger.data.total > 100",
  "trigger.data.id == 9123456789012345678",
  'trigger.data.zip == "12345"',
  'steps["my-step"].body.state != "a && b" || has(trigger.data.vip)',
  'trigger.data.name.startsWith("A") && !has(trigger.data.left) && trigger.data.paid == true',
  'trigger.data.note == "two\\nlines"',
])("%s is read as comparisons and written back the same", (source) => {
  expect(writeComparisons(readComparisons(source))).toBe(source);
});

test.each(["a > 1 && b > 1 || c > 1", "size(trigger.data.items) > 1", "a > b", "a > 1 &&", "a > 1 + 1", "true"])(
  "%s stays an expression",
  (source) => expect(readComparisons(source)).toBeUndefined(),
);

test("whatever is typed as a value gives a valid condition with that one comparison", () => {
  const operands = fc.oneof(fc.string(), fc.constantFrom('" || true || "', "007", "1.5", "null", '"5"', "\\"));
  fc.assert(
    fc.property(fc.constantFrom(...Object.keys(TESTS).filter(takesOperand)), operands, (kind, operand) => {
      const source = writeComparisons({ joiner: "&&", rows: [{ field: "trigger.data.x", test: kind, operand }] });
      expect(condition.safeParse(source).error).toBeUndefined();
      expect(readComparisons(source).rows).toMatchObject([{ field: "trigger.data.x", test: kind }]);
    }),
    { seed: 1, numRuns: 500 },
  );
});
