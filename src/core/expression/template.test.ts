import { describe, expect, test } from "vitest";
import { previewOf, problemsOf } from "../../../test/support/previews.ts";

const DATA = {
  rows: [
    { name: "a", tags: ["x", "y"], total: 1 },
    { name: "b", tags: [], total: 20 },
  ],
  none: null,
  braces: ["{{ end }}"],
  many: Array.from({ length: 2000 }, (_, index) => index),
};
const expand = (text) => text.replaceAll("$", "trigger.data");
const log = (message) => ({ steps: [{ id: "note", type: "log", message: expand(message) }] });
const stepOf = (fields) => previewOf(fields, { data: DATA }).steps[0];
const written = (message) => stepOf(log(message)).output.message;
const request = (fields) =>
  stepOf({
    steps: [JSON.parse(expand(JSON.stringify({ id: "call", type: "http", url: "https://a.test", ...fields })))],
  }).input;

describe("blocks", () => {
  test.each([
    ["{{ for row in $.rows }}{{ row.name }};{{ end }}", "a;b;"],
    ["{{for r in $.rows}}{{for t in r.tags}}{{r.name + t}} {{end}}{{end}}.", "ax ay ."],
    ["{{ for r in $.rows }}{{ for r in r.tags }}{{ r }}{{ end }}{{ r.name }}{{ end }}", "xyab"],
    ["{{ for r in $.rows }}{{ if r.total > 9 }}big{{ else }}small{{ end }} {{ end }}", "small big "],
    ["{{ for n in [1, 2, 3] }}{{ if n == 1 }}a{{ else if n == 2 }}b{{ else }}c{{ end }}{{ end }}", "abc"],
    ["{{ for item in [1] }}{{ for event in [2] }}{{ item + event }}{{ end }}{{ end }}", "3"],
    ["{{ for n in [1, null] }}({{ n }}){{ end }}", "(1)()"],
    ["{{ for n in [5] }}{{ [1].map(n, n)[0] + [1].map(m, n)[0] }}{{ end }}", "6"],
    ["{{ for r in $.rows }}{{ r.?nick.orValue('-') }}{{ has(r.name) }}{{ end }}", "-true-true"],
    ["{{ if has($.absent) }}{{ $.absent }}{{ end }}.", "."],
    ["{{ for b in $.braces }}{{ b }}{{ end }}", "{{ end }}"],
    ['{{ "{{" }} end }} {{ "end" }} {{ format_number(1, 0) }} {{ [1].map(end, end) }}', "{{ end }} end 1 [1]"],
    ["head\n  {{ for r in $.rows }} \r\n- {{ r.name }}\n{{ end }}\n\nfoot", "head\n- a\n- b\n\nfoot"],
    ["a {{ if true }}\nb{{ end }}\n{{ '' }}\nc", "a \nb\n\nc"],
  ])("%j writes %j", (template, expected) => {
    expect(written(template)).toBe(expected);
  });

  test.each([
    ["{{ end }}", "has no {{ for … }} or {{ if … }} before it"],
    ["{{ for r in $.rows }}", "{{ for r in trigger.data.rows }} is never closed"],
    ["{{ if true }}{{ for r in [] }}{{ else }}{{ end }}{{ end }}", "belongs directly between"],
    ["{{ if true }}{{ else }}{{ else }}{{ end }}", "must be the last branch"],
    ["{{ for row in [] }}{{ end }}{{ row }}", '"row" is not known here'],
    ["{{ for row in [] }}{{ rows.name }}{{ end }}", 'Did you mean "row"'],
    ["{{ for r in 5 }}{{ end }}", "gives a number, not a list"],
    ["{{ if 'a' }}{{ end }}", "gives text, not true or false"],
    ["{{ for r of $.rows }}{{ r }}{{ end }}", "Write a loop as"],
    ["{{ if true }}{{ endif }}", "Every block ends with {{ end }}"],
    ["{{ for steps in [] }}{{ end }}", "has a meaning already"],
    ["{{ for while in [] }}{{ end }}", "has a meaning already"],
    ["{{ if secrets.A == 'a' }}{{ end }}", "reads a secret"],
    ["{{ if false }}{{ steps.later.x }}{{ end }}", 'There is no step "later"'],
    ["{{ for r in steps.later.x }}{{ end }}", 'There is no step "later"'],
    ["{{ for item in item }}{{ end }}", '"item" is known only'],
    ["{{ if true }}".repeat(11) + "{{ end }}".repeat(11), "nested more than 10 deep"],
  ])("%j is refused", (template, words) => {
    expect(problemsOf(log(template))).toEqual([expect.stringContaining(words)]);
  });

  test.each([
    ["{{ for r in $.none }}{{ end }}", "expression_failed", "needs a list, not null. Give a default"],
    ["{{ if $.rows }}{{ end }}", "expression_failed", "not true or false"],
    ["{{ for r in $.rows }}{{ r.nick }}{{ end }}", "expression_failed", "r.nick is missing"],
    ["{{ for a in $.many }}{{ for b in $.many }}{{ end }}{{ end }}", "expression_too_costly", "limit"],
    [`{{ for a in $.many }}${"a".repeat(1000)}{{ end }}`, "too_large", "1 MiB"],
  ])("failure %# names its cause", (template, code, words) => {
    expect(stepOf(log(template)).error).toEqual({ code, message: expect.stringContaining(words) });
  });

  test("values inside are encoded for their place", () => {
    const loop = (body) => `{{ for v in ['a"b', 'c/d,'] }}${body}{{ end }}`;
    const body = (type, text) => request({ headers: { "Content-Type": type }, body: text }).body;
    expect(JSON.parse(body("application/json", `[${loop('"<{{ v }}>", {{ v }}, ')}0]`))).toEqual([
      '<a"b>',
      'a"b',
      "<c/d,>",
      "c/d,",
      0,
    ]);
    expect(body("text/csv", loop("1,{{ v }}\n"))).toBe('1,"a""b"\n1,"c/d,"\n');
    expect(request({ url: `https://a.test${loop("/{{ v }}")}` }).url).toBe("https://a.test/a%22b/c%2Fd%2C");
    expect(request({ url: "{{ if true }}https://a.test/{{ 'a/b' }}{{ end }}" }).url).toBe("https://a.test/a%2Fb");
  });
});
