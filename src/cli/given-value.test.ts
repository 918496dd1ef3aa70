import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../test/support/folder.ts";
import { readGivenValue } from "./given-value.ts";

function valueIn(text) {
  const file = join(scratchFolder(), "value.txt");
  writeFileSync(file, text);
  return readGivenValue(undefined, { file }, { isHidden: true });
}

test.each(["a b", "a b\n", "\uFEFFa b\r\n", "a b\r", "a b\n\n", "a b\n  \n"])("%j holds one line", async (text) => {
  expect(await valueIn(text)).toBe("a b");
});

test("a text of several lines loses only its last line break", async () => {
  expect(await valueIn("a \nb \n\n")).toBe("a \nb \n");
});

test("a blank at the end of the one line may be a slip, and is refused", async () => {
  await expect(valueIn("token \n")).rejects.toThrow("ends in a blank");
});
