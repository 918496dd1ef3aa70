// Whatever text a parser is given, it answers or refuses with a message. Any other throw is a crash.
import fc from "fast-check";
import { expect, test } from "vitest";
import { checkAutomation } from "../src/core/automation/check.ts";
import { listedDays } from "../src/core/days/calendar.ts";
import { Meter } from "../src/core/expression/meter.ts";
import { Template } from "../src/core/expression/template.ts";
import { answerNext } from "../src/core/foresight/next.ts";
import { LIMITS } from "../src/core/limits.ts";
import { InvalidInput, InvalidValue, isError } from "../src/core/problem.ts";
import { formatDuration, parseSignedDuration } from "../src/core/time/duration.ts";
import { formatInstant, parseTimestamp } from "../src/core/time/timestamp.ts";
import { findZone } from "../src/core/time/zone.ts";
import { importCrontab } from "../src/crontab/import.ts";
import { readCalendarFile } from "../src/document/calendar/read.ts";
import { readDocument } from "../src/document/read.ts";
import { toYaml } from "../src/document/write.ts";

const NOW = Date.parse("2027-03-01T00:00Z");
const SEED = Number(process.env.FUZZ_SEED ?? 1);
const EFFORT = Number(process.env.FUZZ_EFFORT ?? 1);
const ODD = [..." \t\n\r\0\u00a0\ufeff\ud800é😀٣\\\"'", "__proto__", "9".repeat(25)];

/** Sound samples with a few pieces put in or cut out, which get much further into a parser than noise does. */
function mutated(samples: string[], pieces: string) {
  const piece = fc.oneof(
    { weight: 4, arbitrary: fc.constantFrom("", ...pieces.split(" ")) },
    { weight: 1, arbitrary: fc.constantFrom(...ODD) },
  );
  const edits = fc.array(fc.tuple(fc.noBias(fc.nat(9999)), fc.nat(3), piece), { maxLength: 4 });
  return fc.tuple(fc.constantFrom(...samples), edits).map(([sample, changes]) =>
    changes.reduce((text, [place, cut, added]) => {
      const at = place % (text.length + 1);
      return text.slice(0, at) + added + text.slice(at + cut);
    }, sample),
  );
}

/** `read` says whether the text was taken, or throws a refusal. Both must happen often, or little was tried. */
function fuzz(texts, runs: number, read: (text: string) => unknown) {
  const numRuns = runs * EFFORT;
  let taken = 0;
  const property = fc.property(texts, (text: string) => {
    try {
      if (read(text) !== false) taken++;
    } catch (error) {
      if (!(error instanceof InvalidValue || error instanceof InvalidInput)) throw error;
      expect(error.message).not.toMatch(/Cannot read prop|is not a function|is not iterable|call stack/);
    }
  });
  fc.assert(property, { seed: SEED, numRuns });
  expect(Math.min(taken, numRuns - taken)).toBeGreaterThan(numRuns / 10);
}

test("a cron expression gives occurrences that rise", () => {
  const samples = ["*/5 9-17 * * 1-5", "30 2 L FEB,mar ?", "0 0 29 2 MON#5", "5/15 0 1,31 */2 5L", "@weekly"];
  fuzz(mutated(samples, "* / - , # ? L 0 1 7 12 31 59 60 sun DEC @"), 1000, (cron) => {
    const { occurrences } = answerNext({ cron, timezone: "Europe/Berlin", count: 3 }, NOW);
    const instants = [NOW, ...occurrences.map(({ at }) => Date.parse(at))];
    expect(instants).toHaveLength(4);
    expect(instants).toEqual([...new Set(instants)].sort((a, b) => a - b));
  });
});

test("a duration reads back as it is written", () => {
  const samples = ["1h30m", "2 days 3 hours", "-1.5w", "P1W2DT3H4M5,5S", ".001ms"];
  fuzz(mutated(samples, "0 1 999 . , - + e P T M m s d y"), 2000, (text) => {
    const ms = parseSignedDuration(text);
    expect(Number.isSafeInteger(ms)).toBe(true);
    expect(parseSignedDuration(formatDuration(ms))).toBe(ms);
  });
});

test("a timestamp reads back as it is written", () => {
  const samples = ["2028-02-29T09:00:00+02:00", "0000-01-01 0:00z", "9999-12-31T23:59:59.998999999-0000"];
  fuzz(mutated(samples, "0 1 2 9 24 60 - + : . , T Z UTC"), 2000, (text) => {
    const instant = parseTimestamp(text);
    expect(parseTimestamp(formatInstant(instant))).toBe(instant);
  });
});

test("a template gives text", () => {
  const samples = [
    "Hello {{ trigger.data.name }}, {{ 1 + 2.5 }}",
    `{{ {"a": {"b": "}}"}}.a }} {{ r'\\' + '''{{''' }}`,
    '{{ [1, 2].map(n, n * 2).join(",").matches("^[0-9,]+$") ? trigger.?x.orValue(-1) : null }}',
    '{{ format_time(now + duration("1h"), "UTC", "yyyy-MM-dd") }}',
  ];
  const variables = { trigger: { data: { name: "Ada" } }, now: new Date(NOW) };
  fuzz(mutated(samples, "{{ }} { } ( ) [ ] ''' . ? : , ! - / % 0 1e999 u b r // now"), 2000, (source) => {
    expect(new Template(source).text({ variables, meter: new Meter(LIMITS.workPerStep) })).toBeTypeOf("string");
  });
});

test("a document gives a value or a problem with its place", () => {
  const samples = [
    'a: &a [1, "two"]\nb:\n  - <<: {c: *a}\n    d: |\n      text\n',
    '{"a": [1.5, {"b": null}], "c": ""}',
  ];
  fuzz(mutated(samples, ": - ? , # & * ! !!set | > [ ] { } {{ --- % “ ” <<"), 1000, (text) => {
    const { value, problems, lines } = readDocument(text);
    expect(problems.length === 0).toBe(value !== undefined);
    for (const { line } of problems) expect(lines[line - 1]).toBeTypeOf("string");
    return value !== undefined;
  });
});

test("a calendar's file gives days that can be saved", () => {
  const event = "DTSTART;TZID=Z:20270131T000000\nDURATION:P1D\nRRULE:FREQ=MONTHLY;BYDAY=-1MO;UNTIL=20280101T050000Z";
  const zone = "TZID:Z\nBEGIN:STANDARD\nDTSTART:16011104T020000\nTZOFFSETTO:-0500\nRRULE:FREQ=YEARLY\nEND:STANDARD";
  const samples = [
    'Closures\nfrom,to,name\n2027-12-24,2027-12-26,"Break, long"\n25 May 2027,,Outing',
    "Year;Month;Day;Country\n2027;5;3;DE\n2027;Dec;25;DE",
    "2027-01-01,2027-05-31,2027-12-25",
    `BEGIN:VCALENDAR\nBEGIN:VTIMEZONE\n${zone}\nEND:VTIMEZONE\nBEGIN:VEVENT\n${event}\nEND:VEVENT\nEND:VCALENDAR`,
  ];
  fuzz(mutated(samples, ", ; : = - / # 0 1 9 99 T Z FR ;INTERVAL=9999 ;BYSETPOS=2 2027-01-01"), 1000, (text) => {
    const { days } = readCalendarFile(Buffer.from(text), NOW);
    expect(listedDays.parse(days)).toEqual(days);
  });
});

const importOf = (text: string) => importCrontab(text, { zone: findZone("Europe/Berlin"), now: NOW });

test("a crontab gives only files that can be published", () => {
  const samples = [
    `KEY="a b"\n# Ping\n*/5 * * * * curl -sm10 --retry 3 -u a:b "https://example.com/?key=$KEY" >/dev/null 2>&1`,
    `CRON_TZ=Asia/Tokyo\n0~30 2 */2 * mon curl -H 'X-Token: 1' --json '{"pin":12,"a":"b"}' example.com/\\%20`,
    "RANDOM_DELAY=5\n@daily wget -qO- -T 5 --waitretry=2 -t3 --post-data=a=1 http://a:b@[::1]:80/x\n0 0 * * * a.sh",
  ];
  fuzz(mutated(samples, "* / - , ~ # @ $ { % & ; | = : {{ }} -- -d -G -H 0 7 99 L"), 400, (text) => {
    const { jobs, problems } = importOf(text);
    for (const { definition } of jobs) {
      const { value } = readDocument(toYaml(definition));
      expect(value).toEqual(definition);
      expect(checkAutomation(value, NOW).problems.filter(isError)).toEqual([]);
    }
    return !problems.some(isError);
  });
});
