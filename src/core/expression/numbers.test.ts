import { describe, expect, test } from "vitest";
import { parseJson, stringifyJson } from "../json-text.ts";
import { Meter } from "./meter.ts";
import { Template } from "./template.ts";
import { fromJson, pack, toJson, unpack } from "./values.ts";

const DATA = parseJson(`{
  "id": 9123456789012345678, "next": 9123456789012345679, "text": "9123456789012345678",
  "huge": 123456789012345678901234567890, "below": -9123456789012345678, "one": 1, "nothing": null,
  "rate": 0.12345678901234567890, "printed": 19.989999999999998, "beyond": 1e999, "at": 1803981600.123000000001,
  "ids": [1, 9123456789012345678], "texts": [1, "9123456789012345678"], "names": { "9123456789012345678": "Ada" },
  "long": ${"7".repeat(50_000)}
}`);

function evaluate(source, meter = new Meter(1_000_000)) {
  const template = new Template(`{{ ${source.replaceAll("$", "trigger.data")} }}`);
  return template.value({ variables: { trigger: { data: fromJson(DATA) } }, meter });
}
const written = (value) => stringifyJson(toJson(value, new Meter(1_000_000)));

describe("a number that a double would round", () => {
  test.each([
    ["[$.id, $.huge, $.below]", "[9123456789012345678,123456789012345678901234567890,-9123456789012345678]"],
    ["[$.rate, $.printed, $.beyond]", "[0.12345678901234567890,19.989999999999998,1e999]"],
    ["[9123456789012345678, -0.12345678901234567890]", "[9123456789012345678,-0.12345678901234567890]"],
    ["[18446744073709551615u, int($.text)]", "[18446744073709551615,9123456789012345678]"],
    ["[$.id + 1, $.id - $.one, $.next - $.id, $.id % 10]", "[9123456789012345679,9123456789012345677,1,8]"],
    ["[$.huge * 10, $.id / 2, -$.below]", "[1234567890123456789012345678900,4561728394506172839,9123456789012345678]"],
    ["[$.printed * 2, $.id / 1e18, int($.printed), int($.id) / 4194304]", "[39.98,9.123456789012346,19,2175201604130]"],
    ["[string($.id), string($.rate)]", '["9123456789012345678","0.12345678901234567890"]'],
    ["from_unix($.at)", '"2027-03-02T10:00:00.123Z"'],
    [`bytes('{"a":9123456789012345678}').json()`, '{"a":9123456789012345678}'],
  ])("%s is %s, also after it was stored", (source, json) => {
    const value = evaluate(source);
    expect(written(value)).toBe(json);
    expect(written(unpack(parseJson(stringifyJson(pack(value, new Meter(1000))))))).toBe(json);
  });

  test.each([
    "$.id == 9123456789012345678 && 9123456789012345678 == $.id && $.id == 9123456789012345678u",
    "$.id != $.next && $.id != 9123456789012345679 && $.id != null && $.id != 1 && type($.rate) == double",
    "$.id < $.next && $.id <= $.id && $.next > 9123456789012345678 && $.id > 0.5 && $.below < $.one",
    "$.huge == 123456789012345678901234567890 && $.huge > $.id && $.below == -9123456789012345678",
    "$.rate == 0.1234567890123456789 && $.rate != 0.1234567890123456788 && $.rate > 0.1234567890123456788",
    "$.printed == 19.99 && $.printed >= 19.99 && 1.00000000000000000001 > 1 && $.beyond > $.huge",
    "$.rate == 0.12345678901234568 && 0.10000000000000000001 != 0.1",
    "9007199254740993 != 9007199254740992.0 && 1e20 == 100000000000000000000",
    "$.id in [1, 9123456789012345678] && 9123456789012345678 in $.ids && !($.next in $.ids)",
    "{9123456789012345678: true}[$.id] && $.id in {9123456789012345678: 1} && {$.id: 1} == {$.text: 1}",
  ])("compares exactly: %s", (source) => {
    expect(evaluate(source)).toBe(true);
  });

  test.each([
    "$.id == $.text && $.text == $.id && $.text != $.next && $.id == '9123456789012345678'",
    "$.text == 9123456789012345678 && $.text < $.next && $.next > $.text",
    "$.text in $.ids && $.id in $.texts && $.ids == $.texts && {'a': [$.id]} == {'a': [$.text]}",
    "$.names[$.id] == 'Ada' && $.names[9123456789012345678] == 'Ada' && $.id in $.names && has($.names[$.id])",
    "'order-' + $.id + '.' == 'order-9123456789012345678.' && $.ids.join('/') == '1/9123456789012345678'",
    "size($.id) == 19 && $.id.startsWith('91') && $.id.substring(17) == '78' && $.text.contains($.id)",
    "$.one != '1' && !has($.id.text)",
  ])("stands for its digits where text is expected: %s", (source) => {
    expect(evaluate(source)).toBe(true);
  });

  test.each([
    ["$.id / 0", "Infinity"],
    ["$.long * $.long", "Infinity"],
    ["int($.beyond)", "too large for an integer"],
    ["$.id > 'many'", "not a whole number"],
    ["$.id in $.one", "do not go together"],
    [`[${Array(30).fill(1)}].exists(x, $.long == 1)`, "more work than the limit"],
  ])("%s fails", (source, reason) => {
    expect(() => evaluate(source)).toThrow(reason);
  });
});
