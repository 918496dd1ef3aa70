import { expect, test } from "vitest";
import { withPick } from "./insertion.ts";
import { FUNCTION_OFFERS, offer } from "./offers.ts";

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
