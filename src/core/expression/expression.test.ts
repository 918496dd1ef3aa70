import { describe, expect, test } from "vitest";
import { LIMITS } from "../limits.ts";
import { InvalidValue } from "../problem.ts";
import { Expression, MissingValue } from "./expression.ts";
import { holds } from "./fields.ts";
import { Meter } from "./meter.ts";
import { Template } from "./template.ts";
import { fromJson, pack, toJson, unpack } from "./values.ts";

const DATA = {
  n: 3,
  name: "Ada",
  nothing: null,
  at: "2027-03-02T10:00:00.250+01:00",
  numbers: [1, 2.5],
  people: [{ name: "Ada" }, {}],
  odd: JSON.parse('{ "constructor": 1, "__proto__": 2, "a-b": 3 }'),
  template: "{{ 1 + 1 }}",
  many: Array.from({ length: 5000 }, (_, index) => index),
  long: "a".repeat(50_000),
};
const NOW = new Date("2027-03-01T00:00Z");
const variables = {
  trigger: { data: fromJson(DATA), scheduled_at: NOW },
  steps: new Map(),
  run: {},
  vars: {},
  now: NOW,
};

function render(text) {
  const meter = new Meter(LIMITS.workPerStep);
  return toJson(new Template(text).value({ variables, meter }), meter);
}
/** `$` is short for trigger.data. */
const inBraces = (source) => `{{ ${source.replaceAll("$", "trigger.data")} }}`;
const evaluate = (source) => render(inBraces(source));

describe("null", () => {
  test.each([
    ["$.?nothing.orValue('there')", "there"],
    ["$[?'nothing'].orValue(1)", 1],
    ["[$.nothing][?0].orValue(1)", 1],
    ["$.?nothing.?deeper.orValue(1)", 1],
    ["$.?nothing.or($.?name).value()", "Ada"],
    ["[$.?nothing.hasValue(), has($.nothing), $.nothing == null]", [false, true, true]],
    ["[$.nothing, $.?nothing, $.?absent]", [null, null, null]],
    ["[$.name, $.nothing, $.n].join('/')", "Ada//3"],
  ])("%s is %j", (source, expected) => {
    expect(evaluate(source)).toEqual(expected);
  });

  test("writes nothing among text, and stays within a list", () => {
    expect(render(["$.nothing", "$.?nothing", "$.?absent", "[$.nothing]"].map(inBraces).join("|"))).toBe("|||[null]");
  });
});

describe("positions in text", () => {
  test.each([
    ["'Hi😀there'.substring(0, 3)", "Hi😀"],
    ["'Hi😀there'.substring(3)", "there"],
    ["'Hi😀'.substring(0, 160)", "Hi😀"],
    ["[size('Hi😀there'), '😀a😀a'.indexOf('a'), '😀a😀a'.indexOf('a', 2), '😀a😀a'.lastIndexOf('a')]", [8, 1, 3, 3]],
    ["['a🇩🇪', 'a👍🏽', 'a👨‍👩‍👧', 'a❤️', 'a1️⃣'].map(text, text.substring(0, 2))", ["a", "a", "a", "a", "a"]],
    ["'a🇩🇪🇫🇷'.substring(0, 4) + '|' + 'a🇩🇪🇫🇷'.substring(4)", "a🇩🇪|🇫🇷"],
    ["'a😀👍🏽'.split('')", ["a", "😀", "👍🏽"]],
  ])("%s is %j", (source, expected) => {
    expect(evaluate(source)).toEqual(expected);
  });
});

describe("values", () => {
  test.each([
    ["($.n + 1) / 8", 0.5],
    ["7 / 2", 3],
    ["$.n % 2 == 1 && $.n in [1, 2, 3] && 3.0 in [3]", true],
    ["(1 + 2) * -(3) - -1", -8],
    ["string(9223372036854775807)", "9223372036854775807"],
    [String.raw`r"a\d" + ('b\n') + """c"d"""`, 'a\\db\nc"d'],
    [String.raw`b"\xff" + b'a'`, "/2E="],
    ["$.n > 5 ? 0.5 : 0", 0],
    ["$.n > 5 ? 'many' : null", null],
    ["([4] + $.numbers)[2]", 2.5],
    ["$.numbers.map(x, x * 2).join('-')", "2-5"],
    ["$.people.map(p, p.?name.orValue('?'))", ["Ada", "?"]],
    ["$.people.exists(p, p.age > 1 || true)", true],
    ["cel.bind(x, $.n, x * x)", 9],
    ["$.name.matches('(?i)^a[a-z]{1,64}') && $.name.split('d') == ['A', 'a']", true],
    ["$.long.matches('(a+)+b')", false],
    ["[$.odd.constructor, $.odd['__proto__'], $.odd['a-b']]", [1, 2, 3]],
  ])("%s", (source, value) => {
    expect(evaluate(source)).toEqual(value);
  });

  test.each([
    ["has($.name)", true],
    ["has($.nothing)", true],
    ["has($.absent)", false],
    ["has($.absent.deeper)", false],
    ["has($.nothing.deeper)", false],
    ["has($.people[0].name)", true],
    ["has($.people[5].name)", false],
    ["has($.odd['a-b'])", true],
    ["has($.people[1].constructor)", false],
    ["has(steps['my-step'].error)", false],
  ])("%s is %s", (source, value) => {
    expect(evaluate(source)).toBe(value);
  });

  test.each([
    ["trigger.scheduled_at + duration('1 day')", "2027-03-02T00:00:00.000Z"],
    ["timestamp($.at) - duration('PT1H')", "2027-03-02T08:00:00.250Z"],
    ["now - timestamp($.at) + duration('2d')", "14h59m59s750ms"],
    ["now - timestamp($.at) == duration('-33h250ms')", true],
    ["now + (timestamp('2127-01-01T00:00:00.001Z') - now)", "2127-01-01T00:00:00.001Z"],
    ["now.getHours('America/Vancouver')", 17],
    ["timestamp('2027-10-03T02:30Z').getHours('UTC')", 2],
    ["timestamp('2027-10-04T00:00Z').getDayOfYear()", 276],
    ["format_time($.at, 'Asia/Tokyo', 'EEEE HH:mm', 'fr')", "mardi 18:00"],
    ["local_time('2027-07-01 09:00', 'Europe/Berlin')", "2027-07-01T07:00:00.000Z"],
    ["from_unix(1803981600.123)", "2027-03-02T10:00:00.123Z"],
    ["int(now)", 1803859200],
  ])("%s", (source, value) => {
    expect(evaluate(source)).toEqual(value);
  });

  test("a value keeps its type when it is stored and read back", () => {
    const meter = new Meter(1000);
    const source = inBraces("[1, 1.0, now, duration('-1.5s'), {'int': '5', 'map': {}}, $.odd, null]");
    const value = new Template(source).value({ variables, meter });
    const restored = unpack(JSON.parse(JSON.stringify(pack(value, meter))));
    expect(restored.slice(0, 3)).toEqual([1n, 1, NOW]);
    expect(JSON.stringify(toJson(restored, meter))).toBe(JSON.stringify(toJson(value, meter)));
  });
});

describe("templates", () => {
  test.each([
    ["{{ trigger.data.numbers }}", [1, 2.5]],
    ["{{ trigger.data.n }}m {{ trigger.data.numbers }} {{ null }}", "3m [1,2.5] "],
    ["at {{ now }}", "at 2027-03-01T00:00:00.000Z"],
    ['{{ {"a": {"b": "}}"}}}}', { a: { b: "}}" } }],
    ['{{ "{{" }} x }}', "{{ x }}"],
    ["{{ trigger.data.template }}", "{{ 1 + 1 }}"],
    ["= {{ trigger.data.template }}", "= {{ 1 + 1 }}"],
  ])("%s", (text, value) => {
    expect(render(text)).toEqual(value);
  });

  test("one that never closes is refused", () => {
    expect(() => new Template("Hello {{ name")).toThrow("never ends");
  });
});

describe("mistakes", () => {
  test.each([
    ["", "It is empty"],
    ["1 +", "It ends too early"],
    ["triger.data", 'Did you mean "trigger"?'],
    ["process.env", '"process" is not known here'],
    ["formattime(now)", 'Did you mean "format_time"?'],
    ["$.n = 1", 'Compare with "=="'],
    ["$.n > 1 and true", 'Write "&&"'],
    ["$.name | upper", "There are no filters"],
    ["steps.my-step.status", 'steps["my-step"]'],
    ["has(now)", "has() takes one field"],
    ["{'constructor': 1}", 'cannot have the key "constructor"'],
    ["duration('1 month')", "Months and years"],
    ["format_time(now, 'Berlin', 'HH')", 'Did you mean "Europe/Berlin"?'],
    ["$.name.matches('(a{2}')", '"(a{2}" is not a usable RE2 pattern'],
    [`$.name.matches('(${"abc".repeat(10)}){500}')`, "repeats are too large"],
    ["belfry___loop([1], 0)", "reserved"],
    [`${"(".repeat(3000)}1${")".repeat(3000)}`, "nested too deeply"],
  ])("%# is refused at publishing", (source, reason) => {
    expect(() => new Template(inBraces(source))).toThrow(
      expect.objectContaining({ code: "invalid_expression", message: expect.stringContaining(reason) }),
    );
  });

  test.each([
    ["$.absent.deeper", "trigger.data.absent is missing"],
    ["$['x-y']", 'write trigger.data[?"x-y"].orValue'],
    ["$.numbers.length", "size(trigger.data.numbers)"],
    ["$.numbers[2]", "The list has no item 2."],
    ["$.at > now", "Read the text with timestamp()"],
    ["$.n / 0", "{{ trigger.data.n / 0 }} failed. Infinity"],
    ["9223372036854775807 + 1", "Integer overflow"],
    ["from_unix(1803981600000)", "outside the years"],
    [`cel.bind(d, duration('300000d'), d${" + d".repeat(20)})`, "longer than 10,000 years"],
  ])("%s fails in the run", (source, reason) => {
    expect(() => evaluate(source)).toThrow(reason);
  });
});

describe("a condition that cannot be computed", () => {
  function failureOf(source) {
    try {
      holds(new Expression(source.replaceAll("$", "trigger.data")), { variables, meter: new Meter(10_000) });
    } catch (error) {
      return error.constructor;
    }
  }

  test.each([
    "$.absent > 1",
    "$.nothing.deeper == 1",
    "$.numbers[7] > 1",
    "$.?absent.value() > 1",
    "$.nothing",
    "!$.nothing",
    "$.nothing > 500",
    "500 < $.nothing",
    "$.nothing && true",
    "true && $.nothing",
    "$.nothing ? true : false",
    "'a' in $.nothing",
    "$.nothing.startsWith('a')",
    "$.name.contains($.nothing)",
    "size($.nothing) > 0",
    "$.nothing.exists(x, x)",
    "$.people.all(p, p.name != '')",
    "timestamp($.nothing) > now",
    "duration($.nothing) > duration('1h')",
  ])("%s lacks a value", (source) => {
    expect(failureOf(source)).toBe(MissingValue);
  });

  test.each([
    "$.name > 500",
    "$.name",
    "true && $.name",
    "$.n.startsWith('a')",
    "dyn([$.nothing]) > 1",
    "timestamp($.name) > now",
    "bool(string(dyn('null')))",
    "int($.name) > 1",
  ])("%s is a mistake", (source) => {
    expect(failureOf(source)).toBe(InvalidValue);
  });
});

describe("the bound on work", () => {
  const doubled = (start, twice, result) =>
    `cel.bind(a, ${start}, ${`cel.bind(a, ${twice}, `.repeat(40)}${result}${")".repeat(41)}`;

  test("lets a pass over a long list through", () => {
    expect(evaluate("size($.many.filter(x, x % 2 == 0).map(x, x * 2))")).toBe(2500);
  });

  test.each([
    ["loops in loops", "$.many.map(a, $.many.map(b, 0)).size()"],
    ["searches in loops", "$.many.all(a, a in $.many)"],
    ["an overrun that is swallowed", "$.many.all(a, $.many.all(b, true)) || true"],
    ["errors that are swallowed", "$.many.exists(a, a.absent) || true"],
    ["a list that repeats a large value", "$.many.map(a, $.many)"],
    ["joining", "$.many.map(a, $.long).join().size()"],
    ["a long separator", "$.many.join($.long).size()"],
    ["matching", "$.many.all(a, $.long.matches('a+'))"],
    ["text that doubles", doubled("'a'", "a + a", "size(a)")],
    ["a list that doubles", doubled("[1]", "[a, a]", "a == [a[0], a[1]]")],
  ])("stops %s", (_name, source) => {
    expect(() => evaluate(source)).toThrow(expect.objectContaining({ code: "expression_too_costly" }));
  });

  test("text is limited to 1 MiB", () => {
    expect(() => render("{{ trigger.data.long }}".repeat(21))).toThrow("larger than the limit of 1 MiB");
  });
});
