import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parsePath } from "../../../../src/core/problem.ts";
import { valueAt } from "../../forms/written.ts";
import { deleteStep, insertStep, routePath } from "./edits.ts";
import { withField } from "./fields.ts";
import { exitsOf, NEXT, stepsOf } from "./paths.ts";
import { refusalOfId, renameStep } from "./rename.ts";

const log = (id, more = {}) => ({ id, type: "log", ...more });
const flow = (...steps) => ({ name: "flow", unknown: { kept: true }, steps });
const LOG = { type: "log" };

describe("inserting", () => {
  test("after the trigger makes the first step, even where there is no list", () => {
    const outlet = { from: "trigger", field: NEXT };
    expect(insertStep(flow(log("a")), outlet, LOG)).toEqual({ definition: flow(log("log"), log("a")), focus: 0 });
    expect(insertStep({}, outlet, LOG).definition).toEqual({ steps: [log("log")] });
  });

  test("after a step takes over its next", () => {
    const { definition } = insertStep(flow(log("a", { next: "end" }), log("b")), { from: 0, field: NEXT }, LOG);
    expect(definition).toEqual(flow(log("a"), log("log", { next: "end" }), log("b")));
  });

  test("on a side path keeps the main path from falling into the new step", () => {
    const { definition } = insertStep(flow(log("a"), log("b")), { from: 0, field: ["on_error"] }, LOG);
    expect(definition).toEqual(flow(log("a", { on_error: "log" }), log("b", { next: "end" }), log("log")));
  });

  test("picks an id that no step has and no path names", () => {
    const { definition } = insertStep(flow(log("log", { on_error: "log_2" })), { from: 0, field: NEXT }, LOG);
    expect(definition.steps[1].id).toBe("log_3");
  });

  test("gives no next to a step that never goes on", () => {
    const before = flow(log("a", { next: "end" }), log("b"));
    expect(insertStep(before, { from: 0, field: NEXT }, { type: "fail" }).definition.steps[1]).toEqual({
      id: "fail",
      type: "fail",
    });
  });
});

describe("re-routing", () => {
  test("writes next only where it differs from the list", () => {
    const before = flow(log("a"), log("b"), log("c"));
    const skipping = routePath(before, { from: 0, field: NEXT }, 2).definition;
    expect(skipping.steps[0]).toEqual(log("a", { next: "c" }));
    expect(routePath(skipping, { from: 0, field: NEXT }, 1).definition).toEqual(before);
  });

  test("the trigger moves its step to the front", () => {
    const { definition } = routePath(flow(log("a"), log("b"), log("c")), { from: "trigger", field: NEXT }, 1);
    expect(definition).toEqual(flow(log("b", { next: "c" }), log("a", { next: "b" }), log("c")));
  });

  test("to the second of two steps with one id gives it an id of its own", () => {
    const { definition } = routePath(flow(log("a"), log("b"), log("b")), { from: 0, field: ["on_error"] }, 2);
    expect(definition).toEqual(flow(log("a", { on_error: "b_2" }), log("b"), log("b_2")));
  });
});

describe("deleting", () => {
  test("leads every path to the step on to its successor", () => {
    const branch = (next) => ({ id: "a", type: "branch", cases: [{ when: "true", next }] });
    const { definition, focus } = deleteStep(flow(branch("b"), log("b", { next: "d" }), log("c"), log("d")), 1);
    expect(definition).toEqual(flow({ ...branch("d"), next: "d" }, log("c"), log("d")));
    expect(focus).toBe(0);
  });

  test("the first step starts the run at its successor", () => {
    const { definition } = deleteStep(flow(log("a", { next: "c" }), log("b"), log("c")), 0);
    expect(definition).toEqual(flow(log("c", { next: "end" }), log("b", { next: "c" })));
  });

  test("a step that leads to itself ends the paths to it", () => {
    const { definition } = deleteStep(flow(log("a"), log("b", { next: "b" }), log("c")), 1);
    expect(definition).toEqual(flow(log("a", { next: "end" }), log("c")));
  });
});

describe("any edit of any draft, with circles, doubled ids and unknown targets", () => {
  const name = fc.constantFrom("a", "b", "c", "d", "end", "nowhere");
  const step = fc.record(
    {
      id: fc.constantFrom("a", "b", "c", "d"),
      type: fc.constantFrom("log", "fail", "odd", 7),
      next: name,
      on_error: name,
    },
    { requiredKeys: ["type"], noNullPrototype: true },
  );
  // The mark is a field that no schema knows, and tells the steps apart.
  const draft = fc
    .array(step, { minLength: 1, maxLength: 6 })
    .map((steps) => flow(...steps.map((each, mark) => ({ ...each, mark }))));
  const meaningOf = (definition) => {
    const markOf = (place) => (typeof place === "number" ? definition.steps[place].mark : (place.unknown ?? place));
    return new Map(exitsOf(definition).map(({ from, field, to }) => [`${markOf(from)} ${field}`, markOf(to)]));
  };
  const forAnyExit = (check) =>
    fc.assert(
      fc.property(draft, fc.nat(), fc.nat(), (definition, one, other) => {
        const exits = exitsOf(definition);
        const exit = exits[one % exits.length];
        check(definition, exit, `${exit.from} ${exit.field}`, other % definition.steps.length);
      }),
      { numRuns: 500 },
    );

  test("inserting changes one path and adds one", () => {
    forAnyExit((definition, exit, key) => {
      const expected = meaningOf(definition);
      expected.set("new next", expected.get(key)).set(key, "new");
      expect(meaningOf(insertStep(definition, exit, { ...LOG, mark: "new" }).definition)).toEqual(expected);
    });
  });

  test("re-routing changes one path", () => {
    forAnyExit((definition, exit, key, to) => {
      expect(meaningOf(routePath(definition, exit, to).definition)).toEqual(meaningOf(definition).set(key, to));
    });
  });

  test("deleting changes only the paths to the step", () => {
    forAnyExit((definition, _exit, _key, index) => {
      const before = meaningOf(definition);
      const after = deleteStep(definition, index).definition;
      const next = before.get(`${index} next`) ?? "end";
      const onward = next === index ? "end" : next;
      const kept = [...before].filter(([key]) => !key.startsWith(`${index} `));
      const expected = new Map(kept.map(([key, to]) => [key, to === index ? onward : to]));
      // A run always starts at a step, if there is one.
      if (typeof expected.get("trigger next") !== "number") expected.set("trigger next", after.steps[0]?.mark ?? "end");
      expect(meaningOf(after)).toEqual(expected);
      expect(after.unknown).toBe(definition.unknown);
    });
  });

  test("what is no step stays in the list", () => {
    const { definition } = insertStep(flow(null, "text", log("a")), { from: 2, field: NEXT }, LOG);
    expect(stepsOf(definition)).toEqual([null, "text", log("a"), log("log")]);
  });
});

describe("renaming", () => {
  const renamed = (fields, id = "fetch") => renameStep(flow(log("get"), log("z", fields)), 0, id).steps[1];

  test.each([
    ["{{ steps.get.body }} and {{steps.get}}", "{{ steps.fetch.body }} and {{steps.fetch}}"],
    [`{{ steps["get"].a + steps['get'].b }}`, "{{ steps.fetch.a + steps.fetch.b }}"],
    ["{{ steps.?get.orValue({'a': {}}) + steps.get.x }}", "{{ steps.?fetch.orValue({'a': {}}) + steps.fetch.x }}"],
    ["it's {{ steps.get.unfinished", "it's {{ steps.fetch.unfinished"],
  ])("follows in %s", (message, expected) => {
    expect(renamed({ message }).message).toBe(expected);
  });

  test.each(["see steps.get", "{{ 'steps.get' }}", "{{ steps.get_2.x }}", "{{ trigger.data.steps.get }}"])(
    "leaves %s",
    (message) => {
      expect(renamed({ message }).message).toBe(message);
    },
  );

  test("follows in paths and conditions, but not in data that looks like them", () => {
    const fields = (id) => ({
      cases: [{ when: `steps.${id}.ok`, next: id }],
      where: `steps.${id}.ok`,
      on_timeout: id,
      json: { when: "steps.get.ok", next: "get" },
    });
    expect(renamed(fields("get"))).toEqual(log("z", fields("fetch")));
  });

  test("quotes an id that an expression cannot spell", () => {
    expect(renamed({ message: "{{ steps.get.a }}" }, "get-it").message).toBe('{{ steps["get-it"].a }}');
  });

  test("follows in pages and in the result", () => {
    const reading = (id) => ({
      ...flow(
        log(id),
        log("z", { pages: { items: `steps.${id}.a`, while: `page < steps.${id}.n`, url: `{{ steps.${id}.url }}` } }),
      ),
      result: { all: [`{{ steps.${id}.a }}`], where: "steps.get" },
    });
    expect(renameStep(reading("get"), 0, "fetch")).toEqual(reading("fetch"));
  });

  test("the second of two steps with one id leaves the paths with the first", () => {
    const before = flow(log("a", { next: "b" }), log("b"), log("b"));
    expect(renameStep(before, 2, "c")).toEqual(flow(log("a", { next: "b" }), log("b"), log("c")));
  });

  test.each([
    ["b", /Another step/],
    ["end", /end of a run/],
    ["two words", /letters, digits/],
    ["", /letters, digits/],
  ])("refuses the id %j", (id, reason) => {
    expect(refusalOfId(flow(log("a"), log("b")), 0, id)).toMatch(reason);
  });
});

describe("setting a field", () => {
  test("keeps the order of fields, and the identity of what it leaves alone", () => {
    const before = flow(log("a", { message: "old", odd: 1 }), log("b"));
    const after = withField(before, ["steps", 0, "message"], "new");
    expect(Object.entries(after.steps[0]).slice(2)).toEqual([
      ["message", "new"],
      ["odd", 1],
    ]);
    expect(after.steps[1]).toBe(before.steps[1]);
  });

  test("makes what is missing on the way, except to remove something", () => {
    expect(withField({ a: "text" }, ["a", "b", 0], 1)).toEqual({ a: { b: [1] } });
    expect(withField({}, ["a", "b"], undefined)).toEqual({});
    expect(withField({ a: [1, 2, 3] }, ["a", 1], undefined)).toEqual({ a: [1, 3] });
  });

  test("takes any name as a name", () => {
    const path = parsePath('steps[0].json["a b"].__proto__');
    expect(path).toEqual(["steps", 0, "json", "a b", "__proto__"]);
    expect(JSON.stringify(withField({}, path, 1))).toBe('{"steps":[{"json":{"a b":{"__proto__":1}}}]}');
    expect(valueAt({}, ["constructor"])).toBeUndefined();
  });
});
