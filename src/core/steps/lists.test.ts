import { expect, test } from "vitest";
import { checkAutomation } from "../automation/check.ts";
import { answerPreview } from "../foresight/preview.ts";

const automationOf = (...steps) => ({ name: "job", trigger: { type: "manual" }, steps });
const paged = (pages, more = {}) => ({
  id: "fetch",
  type: "http",
  url: "https://example.com",
  pages: { items: "response.body.data", ...pages },
  ...more,
});
const READS_BODY = { id: "say", type: "log", message: "{{ steps.fetch.body }}" };

test.each([
  ["steps[0].key", [{ id: "fan", type: "call", automation: "child", each: [1], key: "item.id" }]],
  ["steps[0].pages.query.cursor", [paged({ query: { cursor: "response.body.next" } })]],
  ["steps[0].pages.url", [paged({ url: "response.body.next" })]],
  ["steps[1].message", [paged({}), READS_BODY]],
  [undefined, [paged({}, { on_error: "say" }), READS_BODY]],
])("a slip that would lose work is refused at %s", (path, steps) => {
  expect(checkAutomation(automationOf(...steps), 0).problems[0]?.path).toBe(path);
});

test.each([null, ""])("without a condition, a cursor is followed past an empty page, until it is %j", (end) => {
  const answers = [
    [[1], "b"],
    [[], "c"],
    [[2], end],
    [[3], "never asked for"],
  ].map(([data, next]) => ({ body: { data, next } }));
  const automation = automationOf(paged({ query: { cursor: "{{ response.body.next }}" } }));
  expect(answerPreview({ automation, results: { fetch: answers } }, 0).steps[0].output.items).toEqual([1, 2]);
});
