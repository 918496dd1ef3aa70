import { expect, test } from "vitest";
import { assertModestShape } from "./body-shape.ts";

const list = (count) => `[${"[1,1],".repeat(count - 1)}1]`;
const fields = (count) => `{${'"a":1,'.repeat(count - 1)}"a":1}`;
const checking = (text) => () => assertModestShape(Buffer.from(text));

test("a body is refused just past each limit", () => {
  expect(checking(`[${list(600_000)},${fields(150_000)},${"[".repeat(127)}`)).not.toThrow();
  expect(checking(list(600_001))).toThrow("600,000 items");
  expect(checking(fields(150_001))).toThrow("150,000 fields");
  expect(checking("[".repeat(129))).toThrow("64 levels");
});

test("brackets in text do not count", () => {
  expect(checking(JSON.stringify(["\\", `"${"[".repeat(200)}`]))).not.toThrow();
});
