import { expect, it } from "vitest";
import { Share } from "./task.ts";

it("forgives a pass that needed a read, but not pass after pass", () => {
  const share = new Share();
  const usedUp = [1, 2, 3].map(() => {
    share.charge({ isOpen: true, spentMs: 25 });
    expect(share.isUsedUp).toBe(true);
    share.beginPass();
    return share.isUsedUp;
  });
  expect(usedUp).toEqual([false, false, true]);
});
