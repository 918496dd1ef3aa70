import { expect, test } from "vitest";
import { triggerFor } from "../../../src/core/schedule/keyed.ts";
import { ownFieldsOf } from "./own-fields.ts";

const DEFAULTS = {
  repeat: "month",
  day: 1,
  at: "09:00",
  timezone: "UTC",
  except: { holidays: "DE" },
  ends_at: "2030-01-01T00:00Z",
};

test.each([
  [{}, {}, {}],
  [{ at: "10:00" }, {}, { at: "10:00" }],
  [{}, { timezone: "Asia/Tokyo" }, { timezone: "UTC" }],
  [{ day: undefined, business_day: 1 }, {}, { repeat: "month", business_day: 1, at: "09:00" }],
  [{ except: undefined }, {}, { except: {} }],
])("the edit %j of a key with %j stores %j", (edit, former, own) => {
  const edited = JSON.parse(JSON.stringify({ ...triggerFor(DEFAULTS, {}), ...edit }));
  expect(ownFieldsOf(DEFAULTS, edited, former)).toEqual(own);
});

test("a bound of the automation's cannot be taken away", () => {
  const { ends_at: _end, ...edited } = DEFAULTS;
  expect(() => ownFieldsOf(DEFAULTS, edited, {})).toThrow('"ends_at" holds');
});
