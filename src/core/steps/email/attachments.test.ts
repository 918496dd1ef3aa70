import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { previewOf, problemsOf } from "../../../../test/support/previews.ts";
import { Meter } from "../../expression/meter.ts";
import { Template } from "../../expression/template.ts";
import { renderTextFile } from "./text-file.ts";

const MAIL = { id: "mail", type: "email", connection: "mail", to: "a@example.com", subject: "Hello", text: "Hi" };
const EVENT = { uid: "1", title: "Tea", starts_at: "2027-03-02T10:00Z", ends_at: "2027-03-02T11:00Z" };
const V = "{{ trigger.data.v }}";

/** `$` stands for the value. */
const render = (name, text, v) =>
  renderTextFile(name, new Template(text.replaceAll("$", "{{ vars.v }}")), {
    variables: { vars: { v } },
    meter: new Meter(1e6),
  });

test.each([
  ["a.csv", "$,1", "=1+1", "'=1+1,1"],
  ["a.CSV", '"$";1', ' @A1"', `"' @A1""";1`],
  ["a.csv", "{{ '' }}$,1", "+1", "'+1,1"],
  ["a.csv", "to $ too,1", "a,=b", '"to a,=b too",1'],
  ["a.csv", "1;$, $;2", "a;b", '1;"a;b, a;b";2'],
  ["a.csv", "=SUM(B1:B2),$", "-1,234.50", '=SUM(B1:B2),"-1,234.50"'],
  ["a.csv", "$,1", "-1+A1", "'-1+A1,1"],
  ["a.tsv", "$\t1", "\t=1", `"'\t=1"\t1`],
  ["a.csv", "$", 'a,=b\r\n"=c,d",-5,""=e', `a,'=b\r\n"'=c,d",-5,"'=e"`],
  ["a.json", '{"a": "$", "b": $}', 'x"', '{"a": "x\\"", "b": "x\\""}'],
  ["a.xml", "<a>$</a>", "<&", "<a>&#60;&#38;</a>"],
  ["a.html", '<a href="/?$">', "&", '<a href="/?%26">'],
  ["a.vcf", "FN:$", "a,b\r\nTEL:1", "FN:a\\,b\\nTEL:1"],
  ["a.txt", "- $", "=<,", "- =<,"],
])("%s from %j with %j is %j", (name, text, value, expected) => {
  expect(render(name, text, value)).toBe(expected);
});

test("no value adds a cell or a row to a CSV, or makes a formula", () => {
  const value = fc.string({ unit: fc.constantFrom(...'",;|\t\r\n =+-@a') });
  fc.assert(
    fc.property(value, fc.constantFrom(",", ";", "\t"), (text, delimiter) => {
      const rows = parse(render("a.csv", `${["$", '"$"', "a $", "$$"].join(delimiter)}\n`, text), { delimiter });
      expect(rows.map((row) => row.map((cell) => cell.replace(/^'/, "")))).toEqual([
        [text, text, `a ${text}`, text + text],
      ]);
      expect(rows[0].filter((cell) => /^\s*[=+\-@]/.test(cell))).toEqual([]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

const attach = (fields) => ({ attachments: [{ name: "a", ...fields }] });

test.each([
  [attach({}), /\[0\].text: Add "text", "url" or "calendar"/],
  [attach({ text: "", url: "https://a.test" }), /\[0\].url: An attachment has one content/],
  [attach({ text: "", connection: "api" }), /connection: Only an attachment with a "url"/],
  [attach({ url: "/a" }), /url: A path needs a "connection"/],
  [attach({ url: "ftp://a.test/a" }), /url: .* not an http or https URL/],
  [attach({ name: " ", text: "" }), /name: A file's name has 1 to 200/],
  [attach({ text: "{{ steps.no.x }}" }), /text: .*no step/],
  [attach({ calendar: { ...EVENT, ends_at: EVENT.starts_at } }), /calendar.ends_at: The event must end after/],
  [attach({ calendar: { ...EVENT, uid: "" } }), /calendar.uid: A uid is one line/],
  [attach({ calendar: { ...EVENT, cancelled: "trigger.data.off" } }), /calendar.cancelled: .*true or false/],
  [attach({ calendar: { ...EVENT, locaton: "" } }), /calendar.locaton: .*"location"/],
  [{ attachments: Array(21).fill({ name: "a", text: "" }) }, /attachments: .*20/],
  [{ headers: { BCC: "a@example.com" } }, /headers.BCC: .*Use the step's "bcc"/],
  [{ headers: { "Message-ID": "a" } }, /Belfry takes care of "Message-ID"/],
  [{ headers: { "content-type": "a" } }, /Belfry takes care of "content-type"/],
  [{ headers: { "X-A: b\r\nBcc": "a" } }, /is not a header name/],
  [{ headers: { "X-A": "a".repeat(901) } }, /^too_large .*900/],
])("file %# is refused", (fields, problem) => {
  expect(problemsOf({ steps: [{ ...MAIL, ...fields }] })).toEqual([expect.stringMatching(problem)]);
});

test.each([
  [attach({ calendar: { ...EVENT, uid: `${V}@a.test` } }), null, /^Attachment 1: .* is null/],
  [attach({ calendar: { ...EVENT, ends_at: V } }), "2027-03-02T09:00Z", /must end after its start/],
  [attach({ calendar: { ...EVENT, cancelled: V } }), "no", /true or false, not "no"/],
  [attach({ url: `https://a.test/${V}` }), "..", /part of the path/],
  [{ headers: { "X-A": V } }, "a".repeat(901), /longer than 900/],
])("data %# fails the step", (fields, v, message) => {
  expect(previewOf({ steps: [{ ...MAIL, ...fields }] }, { data: { v } }).error.message).toMatch(message);
});
