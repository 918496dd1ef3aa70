import { createHash, createHmac } from "node:crypto";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ExactNumber } from "../exact-number.ts";
import { parseJson, stringifyJson } from "../json-text.ts";
import { LIMITS } from "../limits.ts";
import { CATALOGUE } from "./catalogue.ts";
import { equals } from "./equality.ts";
import { Expression, MissingValue } from "./expression.ts";
import { identityOf } from "./identity.ts";
import { Meter } from "./meter.ts";
import { fromJson, toJson } from "./values.ts";

const DATA = fromJson(
  parseJson(`{
    "rows": [{ "n": 1, "c": "b", "t": 2 }, { "n": 2, "c": "a", "t": 1 }, { "n": 3, "c": "b", "t": 1 }, { "n": 4, "t": 2 }],
    "id": 9123456789012345678, "ids": [9123456789012345679, 9123456789012345677, 9123456789012345678],
    "fine": 0.12345678901234567895, "printed": 19.989999999999998, "vast": 1e999999999,
    "two": 2, "word": "12.5", "nothing": null, "empty": "", "ms": 1803981600000
  }`),
);

const compile = (source) => new Expression(source.replaceAll("$", "trigger.data"));
function run(source, data = DATA) {
  const meter = new Meter(LIMITS.workPerStep);
  const variables = { trigger: { data }, now: new Date("2027-03-01T00:00Z") };
  return { value: compile(source).evaluate({ variables, meter }), cost: meter.spent };
}
const jsonOf = (source) => stringifyJson(toJson(run(source).value, new Meter(LIMITS.workPerStep)));
/** A result in text is JSON, so that long numbers can be written. */
const gives = (cases) => test.each(cases)("%s gives %s", (source, json) => expect(jsonOf(source)).toBe(json));
const writes = (cases) => test.each(cases)("%s is %s", (source, text) => expect(JSON.parse(jsonOf(source))).toBe(text));

describe("lists", () => {
  gives([
    ["$.rows.group_by(r, r.?c).map(g, [g.key, g.items.map(r, r.n)])", '[["b",[1,3]],["a",[2]],[null,[4]]]'],
    ["[1, 1.0, '1'].group_by(x, x)", '[{"key":1,"items":[1,1]},{"key":"1","items":["1"]}]'],
    ["$.rows.group_by(r, [r.t, r.n > 0]).map(g, size(g.items))", "[2,2]"],
    ["[[1, 2], [3]].group_by(x, x.group_by(x, x).size()).map(g, g.key)", "[2,1]"],
    ["$.ids.group_by(x, x).size()", "3"],
    ["$.rows.sort_by(r, r.t).map(r, r.n)", "[2,3,1,4]"],
    ["$.rows.sort_by(r, -r.t).map(r, r.n)", "[1,4,2,3]"],
    ["[10, 9.5, 2u].sort_by(x, x)", "[2,9.5,10]"],
    ["['b', 'a', 'B'].sort_by(x, x)", '["B","a","b"]'],
    ["['2h', '90m'].sort_by(x, duration(x))", '["90m","2h"]'],
    ["$.ids.sort_by(x, x)", "[9123456789012345677,9123456789012345678,9123456789012345679]"],
    ["[$.ids.reverse()[0], $.ids[0]]", "[9123456789012345678,9123456789012345679]"],
    ["[1, 1.0, '1', true, 'true', null, null, -0.0, 0].distinct()", '[1,"1",true,"true",null,0]'],
    ["[$.id, '9123456789012345678', 9123456789012345678, $.id + 1].distinct().size()", "2"],
    ["[{'a': 1, 'b': [2]}, {'b': [2.0], 'a': 1}, ['a,b'], ['a', 'b']].distinct().size()", "3"],
    ["[$.printed, 19.99, now, timestamp('2027-03-01T01:00+01'), string(now)].distinct().size()", "3"],
    ["[[1], 2, [], [[3]]].flatten()", "[1,2,[3]]"],
    ["[[1, 2, 3].slice(1, $.two), [1, 2, 3].slice(1), [1].slice(0, 9), [1].slice(5)]", "[[2],[2,3],[1],[]]"],
    ["[[].group_by(x, x), [].sort_by(x, x), [].distinct(), [].flatten(), [].sum()]", "[[],[],[],[],0]"],
    ["[0.1, 0.2].sum()", "0.3"],
    ["[$.printed, 0.01, -20].sum()", "0"],
    ["[$.id, 1, 0.5].sum()", "9123456789012345679.5"],
    ["[9223372036854775807, 1].sum()", "9223372036854775808"],
    ["[1.0 / 3.0, 100].sum()", "100.33333333333333"],
    ["[[1, 2].sum() / 2, [1, $.two].sum() / 2]", "[1,1.5]"],
    ["[$.ids.min(), $.ids.max()]", "[9123456789012345677,9123456789012345679]"],
    ["[[2, 1.5].min(), ['a', 'b'].max(), [now, now - duration('1d')].min()]", '[1.5,"b","2027-02-28T00:00:00.000Z"]'],
  ]);

  test("the item's name is no variable that the expression reads", () => {
    expect(compile("$.rows.sort_by(item, item.t + vars.n)").reads).toEqual([
      ["trigger", "data", "rows"],
      ["vars", "n"],
    ]);
  });

  test("two values have one identity exactly when they are equal", () => {
    const long = "9123456789012345678";
    const numbers = [0, -0, 1, 1n, 1.5, BigInt(long), new ExactNumber(long), new ExactNumber("9123456789012345679")];
    const leaf = fc.constantFrom(...numbers, long, "1", "", ",", '1"', "null", null, true, new Date(1));
    const map = fc.dictionary(fc.constantFrom("a", "b"), leaf).map((object) => new Map(Object.entries(object)));
    const value = fc.oneof(leaf, map, fc.array(leaf, { maxLength: 2 }));
    const identity = (each) => identityOf(each, new Meter(1000));
    const agree = (a, b) => (identity(a) === identity(b)) === equals(a, b);
    fc.assert(fc.property(value, value, agree), { seed: 1, numRuns: 20_000 });
  });

  test("a sum of prices is the sum of their cents", () => {
    const isRight = (cents) => {
      const prices = cents.map((each) => each / 100);
      return Number(run("$.sum()", prices).value) === cents.reduce((a, b) => a + b, 0) / 100;
    };
    fc.assert(fc.property(fc.array(fc.integer()), isRight), { seed: 1 });
  });
});

describe("numbers", () => {
  gives([
    ["[round(1.005, 2), round(-1.005, 2), round(2.5), round(-2.5), round(-0.4)]", "[1.01,-1.01,3,-3,0]"],
    ["[round(1250, -2), round(1.255, $.two), round(7) / 2, round(7.2) / 2]", "[1300,1.26,3,3.5]"],
    ["[round($.id), round($.fine, 19)]", "[9123456789012345678,0.123456789012345679]"],
    ["[floor(1.9), floor(-1.1), ceil(1.1), ceil(-1.9), floor(-2.0), ceil(0.0001)]", "[1,-2,2,-1,-2,1]"],
    ["[abs(-2), abs(-1.5), abs(-$.id)]", "[2,1.5,9123456789012345678]"],
  ]);
  writes([
    ["format_number(1234.5, 2)", "1,234.50"],
    ["format_number(1.005, 2)", "1.01"],
    ["format_number(-0.001, 2)", "0.00"],
    ["format_number(1234.5, 0, 'fr')", "1 235"],
    ["format_number($.id, 0, 'pt_BR')", "9.123.456.789.012.345.678"],
    ["format_money(1234.5, 'EUR', 'de')", "1.234,50 €"],
    ["format_money(-1.005, 'usd')", "-$1.01"],
    ["format_money(1234.5, 'JPY')", "¥1,235"],
    ["format_money(5, 'BRL', 'pt_BR')", "R$ 5,00"],
  ]);
});

describe("text", () => {
  writes([
    [String.raw`'a.b.c'.replace('.', '\x24&')`, "a$&b$&c"],
    ["$.id.replace('9123', '')", "456789012345678"],
    ["'straße ç'.upper() + 'ОДИН ΟΔΟΣ'.lower()", "STRASSE Çодин οδος"],
    ["url_encode('a b&c/ü(!)~')", "a%20b%26c%2F%C3%BC%28%21%29~"],
    [`string(parse_json('{"constructor": [9123456789012345678]}').constructor[0])`, "9123456789012345678"],
    ["sha256('é😀')", createHash("sha256").update("é😀").digest("hex")],
    ["sha256($.id)", createHash("sha256").update("9123456789012345678").digest("hex")],
    ["hmac_sha256('clé', b'text')", createHmac("sha256", "clé").update("text").digest("hex")],
    ["phone('(415) 555-0123', 'US')", "+14155550123"],
    ["phone(' 0151 2345 6789', 'de')", "+4915123456789"],
    ["phone('+44 (0)20 7946 0958', 'US')", "+442079460958"],
    ["phone('0044 20 7946 0958', 'DE')", "+442079460958"],
    ["phone('4915123456789', 'DE')", "+4915123456789"],
    ["phone('3931234567', 'IT')", "+393931234567"],
    ["phone('06 6988 4857', 'IT')", "+390669884857"],
  ]);
});

describe("time", () => {
  writes([
    ["add_calendar('2027-03-29T10:00+02:00', '-2 days', 'Europe/Berlin')", "2027-03-27T09:00:00.000Z"],
    ["add_calendar('2027-01-31T09:00Z', '1 month', 'UTC')", "2027-02-28T09:00:00.000Z"],
    ["add_calendar('2027-01-30T23:30Z', '1 month', 'Europe/Berlin')", "2027-02-27T23:30:00.000Z"],
    ["add_calendar('2028-02-29T09:00Z', '-1 Year', 'UTC')", "2027-02-28T09:00:00.000Z"],
    ["add_calendar('2027-01-31T09:00Z', '1mo 1w', 'UTC')", "2027-03-07T09:00:00.000Z"],
    ["add_calendar(now, '-P1Y3M', 'UTC')", "2025-12-01T00:00:00.000Z"],
    ["add_calendar('2027-03-27T02:30+01:00', '1 day', 'Europe/Berlin')", "2027-03-28T01:30:00.000Z"],
    ["add_calendar('2027-10-30T02:30+02:00', '1 day', 'Europe/Berlin')", "2027-10-31T00:30:00.000Z"],
    ["add_calendar('2027-10-31T02:30+01:00', '0 days', 'Europe/Berlin')", "2027-10-31T01:30:00.000Z"],
    ["start_of(now, 'day', 'America/New_York')", "2027-02-28T05:00:00.000Z"],
    ["start_of(now, 'week', 'UTC')", "2027-03-01T00:00:00.000Z"],
    ["start_of(now, 'week', 'America/New_York')", "2027-02-22T05:00:00.000Z"],
    ["start_of('2027-03-31T12:00Z', 'month', 'Europe/Berlin')", "2027-02-28T23:00:00.000Z"],
    ["start_of(now, 'year', 'Asia/Tokyo')", "2026-12-31T15:00:00.000Z"],
    ["start_of('2018-11-04T15:00Z', 'day', 'America/Sao_Paulo')", "2018-11-04T03:00:00.000Z"],
    ["from_unix('1803981600.5')", "2027-03-02T10:00:00.500Z"],
    ["from_unix_ms($.ms)", "2027-03-02T10:00:00.000Z"],
    ["from_unix_ms('253402300799999')", "9999-12-31T23:59:59.999Z"],
    ["format_time('Tue, 2 Mar 2027 10:00:00 +0100', 'UTC', 'MMMM HH', 'pt_BR')", "março 09"],
  ]);
});

describe("mistakes", () => {
  test.each([
    ["$.rows.group_by(c)", "as in list.group_by(x, x.id)"],
    ["$.rows.sort_by('c', 1)", "as in list.sort_by(x, x.id)"],
    ["group_by($.rows, r, r.c)", "as in list.group_by(x, x.id)"],
    ["$.rows.groupby(1, 2)", 'Did you mean "group_by"?'],
    ["sum($.ids)", "Write it as in list.sum()"],
    ["upper($.word)", "Write it as in text.upper()"],
    ["$.two.round(2)", "Write it as in round(number, 2)"],
    ["$.ids.slice(-1)", "a whole number from 0 up, not -1"],
    ["round('1.5')", "Convert it with double()"],
    ["round($.two, 1.5)", "a whole number from -20 to 20, not 1.5"],
    ["format_number($.two, 'de')", "from 0 to 20, not text"],
    ["format_number($.two, 2, 'zz')", "not a known language"],
    ["format_money($.two, 'EUO')", 'Use its code, such as "EUR"'],
    ["$.word.replace('', 'a')", "The text to replace is empty"],
    ["sha256(1)", "Convert a number with string()"],
    ["parse_json('{a: 1}')", "is not JSON"],
    ["phone($.word, 'UK')", 'Did you mean "GB"?'],
    ["add_calendar(now, '2 hours', 'UTC')", 'duration("2h")'],
    ["add_calendar(now, '1.5 days', 'UTC')", "whole days"],
    ["add_calendar(now, '1m', 'UTC')", 'as in "1 month"'],
    ["add_calendar(now, '1 day')", "Write it as in add_calendar(time,"],
    ["add_calendar(now, '1 day', 'Tokyo Standard Time')", 'Did you mean "Asia/Tokyo"?'],
    ["start_of(now, 'hour', 'UTC')", "Use day, week, month or year"],
    ["from_unix(1803981600000)", "use from_unix_ms()"],
    ["from_unix('2027-03-02')", "Read a date with timestamp()"],
  ])("%s is refused at publishing", (source, fix) => {
    expect(() => compile(source)).toThrow(fix);
  });

  test.each([
    ["$.rows.sum()", "item 0 is a map. Map it first, as in list.map(x, x.total).sum()"],
    ["[1, $.word].sum()", "item 1 is text. Map it first, as in list.map(x, double(x)).sum()"],
    ["[$.vast, 1].sum()", "too large"],
    ["$.rows.max()", "list.map(x, x.total).max()"],
    ["[1, $.word].sort_by(x, x)", "cannot compare a number with text"],
    ["$.word.reverse()", "Write it as in list.reverse()"],
    ["$.ids.slice($.two, 1)", "comes before the start"],
    ["round($.two / 0)", "division by zero"],
    ["round($.?two)", "orValue"],
    ["$.word.replace($.empty, 'a')", "is empty"],
    [`parse_json($.empty + '${"[".repeat(99)}${"]".repeat(99)}')`, "nested more than 64 levels"],
    ["phone($.word, 'US')", "is not a phone number in US"],
    ["phone('call 415 555 0123 or not', 'US')", "is not a phone number in US"],
    ["from_unix($.ms)", "use from_unix_ms()"],
    ["add_calendar(now, '99999999999 years', 'UTC')", "outside the years"],
  ])("%s fails in the run", (source, fix) => {
    const expression = compile(source);
    const variables = { trigger: { data: DATA }, now: new Date(0) };
    expect(() => expression.evaluate({ variables, meter: new Meter(1000) })).toThrow(fix);
  });

  test.each([
    "round($.nothing)",
    "$.nothing.sum()",
    "[$.nothing].sum()",
    "[].max()",
    "$.nothing.group_by(x, x)",
    "$.rows.sort_by(r, r.?c)",
    "$.nothing.upper()",
    "from_unix($.nothing)",
    "start_of($.nothing, 'day', 'UTC')",
  ])("%s lacks a value", (source) => {
    expect(() => run(source)).toThrow(MissingValue);
  });

  test.each(CATALOGUE)("the use shown for $name is right", ({ usage, subject }) => {
    expect(compile(usage.replace(new RegExp(`\\b${subject}\\b`), "trigger.data.x")).reads).toContainEqual([
      "trigger",
      "data",
      "x",
    ]);
  });
});

describe("cost", () => {
  const invoice = (index) => ({
    ...Object.fromEntries([..."abcdefgh"].map((name) => [name, name.repeat(40)])),
    customer: `cus_${(index * 7919) % 1000}`,
    total: (index % 9973) / 100,
  });
  const invoices = fromJson(Array.from({ length: 100_000 }, (_, index) => invoice(index)));
  const totals = invoices.map((each) => each.get("total"));

  test.each([
    ["$.group_by(i, i.customer)", 4.1, invoices],
    ["$.sort_by(i, i.customer)", 8, invoices],
    ["$.reverse()", 1.1, invoices],
    ["$.distinct()", 2.1, totals],
    ["$.sum()", 2.1, totals],
    ["$.map(i, i.total).sum()", 9.1, invoices],
    ["$.max()", 2, totals],
  ])("%s takes at most %d units for each of 100,000 rows", (source, units, rows) => {
    expect(run(source, rows).cost).toBeLessThanOrEqual(units * rows.length);
  });

  test("a group holds the items themselves", () => {
    expect(run("$.group_by(i, i.customer)[0].items[1]", invoices.slice(0, 3000)).value).toBe(invoices[1000]);
  });

  test.each(["size($)", "$.size()", "$.slice(1, 3)"])("%s costs the same for any length", (source) => {
    expect(run(source, invoices).cost).toBe(run(source, invoices.slice(0, 3)).cost);
  });

  test.each([
    "$.many.map(x, $.many).flatten()",
    "$.many.map(x, $.many).distinct()",
    "$.many.group_by(x, $.long)",
    "$.many.sort_by(x, $.long)",
    "$.many.map(x, $.many.slice(0))",
    "$.many.map(x, $.many.sum())",
    "$.many.map(x, sha256($.long))",
    "$.long.replace('a', $.long)",
  ])("%s is stopped", (source) => {
    const data = fromJson({ many: totals.slice(0, 5000), long: "a".repeat(50_000) });
    expect(() => run(source, data)).toThrow(expect.objectContaining({ code: "expression_too_costly" }));
  });
});
