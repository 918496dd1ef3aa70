import { expect, test } from "vitest";
import { pagesOfAttempts } from "./pages.ts";

const [OK, BAD] = [{ status: "succeeded" }, { status: "failed" }];

test.each([
  [{ status: "succeeded", output: { pages: 2 }, attempts: [OK, BAD, OK] }, [1, 2, 2]],
  [{ status: "succeeded", output: { pages: 90 }, attempts: [OK, OK] }, [89, 90]],
  [{ status: "running", fetched: { pages: 1 }, attempts: [OK, { status: "running" }] }, [1, 2]],
  [{ status: "failed", fetched: { pages: 1 }, attempts: [OK, OK] }, [1, 2]],
  [{ status: "failed", fetched: { pages: 1 }, attempts: [OK, OK, OK] }, undefined],
  [{ status: "succeeded", output: { status: 200 }, attempts: [OK] }, undefined],
])("attempts are numbered by page: case %#", (step, pages) => {
  expect(pagesOfAttempts({ type: "http", ...step })).toEqual(pages);
});
