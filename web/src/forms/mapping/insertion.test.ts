import { expect, test } from "vitest";
import { offersAt } from "./blocks.ts";
import { withPick } from "./insertion.ts";
import { FUNCTION_OFFERS, offer, offersForTrigger } from "./offers.ts";

const OFFERS = {
  field: offer("Run", ["run", "id"], "", ""),
  round: FUNCTION_OFFERS.find(({ label }) => label === "Round"),
  upper: FUNCTION_OFFERS.find(({ label }) => label === "Upper case"),
};

// ‹ and › mark the selection.
test.each([
  ["field", "Hi ‹›!", {}, "Hi {{ run.id }}‹›!"],
  ["field", "{{ a.b }}‹›", { single: true }, "{{ run.id }}‹›"],
  ["field", "‹{{ a.b }}›", { single: true }, "{{ run.id }}‹›"],
  ["field", "{{ round(‹number›, 2) }}", { single: true }, "{{ round(run.id‹›, 2) }}"],
  ["round", "{{ a }} is ‹›", {}, "{{ a }} is {{ round(‹number›, 2) }}"],
  ["round", "‹›", { single: true }, "{{ round(‹number›, 2) }}"],
  ["round", "a > ‹›", { bare: true }, "a > round(‹number›, 2)"],
  ["round", "{{ a + ‹› + b }}", {}, "{{ a + round(‹number›, 2) + b }}"],
  ["round", "{{ a + ‹b› + c }}", {}, "{{ a + round(b, 2)‹› + c }}"],
  ["round", "Pay {{ a.b }}‹› now", {}, "Pay {{ round(a.b, 2) }}‹› now"],
  ["round", "Pay {{ a.b }}‹›{{ c }}", {}, "Pay {{ round(a.b, 2) }}‹›{{ c }}"],
  ["round", "{{ a‹›.b }}", { single: true }, "{{ round(a.b, 2) }}‹›"],
  ["upper", "a.b‹›", { single: true, bare: true }, "a.b.upper()‹›"],
  ["upper", "{{ a + '$&' }}‹›", {}, "{{ (a + '$&').upper() }}‹›"],
])("%s picked into %s", (name, before, manner, after) => {
  const selected = { text: before.replace(/[‹›]/g, ""), start: before.indexOf("‹"), end: before.indexOf("›") - 1 };
  const { text, start, end } = withPick(selected, OFFERS[name], manner);
  expect(`${text.slice(0, start)}‹${text.slice(start, end)}›${text.slice(end)}`).toBe(after);
});

test("the picker offers loops over the sample's lists, and their items where the caret is inside", () => {
  const outer = offersForTrigger({ type: "manual", sample: { rows: [{ sku: "a", parts: [{ id: 1 }] }] } });
  const at = (before) => offersAt(before, outer, true);
  const read = (before) => at(before).map(({ expression }) => expression);
  const loop = at("").find(({ label }) => label === "Repeat for each of rows");
  const picked = withPick({ text: "Rows:\n", start: 6, end: 6 }, loop, {});
  expect(picked.text).toBe("Rows:\n{{ for row in trigger.data.rows }}\n\n{{ end }}");
  const inside = picked.text.slice(0, picked.start);
  expect(read(`${inside}{{ if true }}{{ end }}`)).toEqual(expect.arrayContaining(["row.sku", "for row2 in row.parts"]));
  expect(read(`${inside}{{ for p in row.parts.filter(x, x.id > 0) }}`)[0]).toBe("p.id");
  expect(read(picked.text)).not.toContain("row.sku");
  expect(at("{{ if ").filter(({ closing }) => closing)).toEqual([]);
});

test("a function takes a block's expression, and never its keyword", () => {
  const reverse = FUNCTION_OFFERS.find(({ expression }) => expression === "list.reverse()");
  const pickAfter = (text) => withPick({ text, start: text.length, end: text.length }, reverse, {}).text;
  expect(pickAfter("{{ for r in vars.a }}")).toBe("{{ for r in vars.a.reverse() }}");
  expect(pickAfter("{{ end }}")).toBe("{{ end }}{{ list.reverse() }}");
});
