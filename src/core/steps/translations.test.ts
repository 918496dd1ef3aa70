import { expect, test } from "vitest";
import { previewOf, problemsOf } from "../../../test/support/previews.ts";
import { lengthInSegments, segmentsOf } from "./sms-segments.ts";

const MAIL = {
  id: "mail",
  type: "email",
  connection: "mail",
  to: "a@example.com",
  subject: "Hello",
  html: "<p>Hi</p>",
};
const SMS = { id: "sms", type: "sms", connection: "texts", to: "+14155550123", text: "Hi" };
const language = "{{ trigger.data.language }}";
const inputOf = (step, data) => previewOf({ steps: [{ ...step, language }] }, { data }).steps[0].input;

test.each([
  ["de-AT", "de-AT", "Servus", "Guten Tag"],
  ["DE_ch", "de-CH", "Hallo", "Guten Tag"],
  ["ht", "ht", "Bonjou", undefined],
  ["del", "del", "Hello", undefined],
  ["Klingon!", undefined, "Hello", undefined],
  [null, undefined, "Hello", undefined],
])("the language %j finds its closest translation", (given, tag, subject, text) => {
  const translations = {
    de: { subject: "Hallo", text: "Guten Tag" },
    de_at: { subject: "Servus" },
    ht: { subject: "Bonjou" },
  };
  const input = inputOf({ ...MAIL, translations }, { language: given });
  // A translated text never goes with the HTML of another language.
  expect([input.language, input.subject, input.text, input.html]).toEqual([
    tag,
    subject,
    text,
    text ? undefined : MAIL.html,
  ]);
});

test("formatting follows the language, in that step alone", () => {
  const text = `{{ format_time("2027-01-05T00:00Z", "UTC", "MMMM") }} {{ format_number(1.5, 1) }} {{ format_money(2, "EUR", "en") }}`;
  const steps = [
    { ...SMS, language, translations: { de: { text: `{{ for n in [1] }}${text}{{ end }}` } } },
    { id: "note", type: "log", message: text },
  ];
  const run = previewOf({ steps }, { data: { language: "de-AT" } });
  expect([run.steps[0].input.text, run.steps[1].output.message]).toEqual(["Jänner 1,5 €2.00", "January 1.5 €2.00"]);
  expect(inputOf({ ...SMS, text }, { language: "qqq" }).text).toBe("January 1.5 €2.00");
});

test.each([
  [{ language: "German" }, /^invalid_language steps\[0\].language/],
  [{ translations: { nl: { text: "a" } } }, /language: Add "language"/],
  [{ language, translations: { dutch: { text: "a" } } }, /^invalid_language steps\[0\].translations.dutch/],
  [{ language, translations: { nl: { text: "a" }, NL: { text: "b" } } }, /two translations/],
  [{ language, translations: { nl: {} } }, /is empty/],
  [{ language, translations: { nl: { subjet: "a", text: "a" } } }, /nl.subjet: .*"subject"/],
  [{ language, translations: { nl: { text: "{{ steps.no.x }}" } } }, /nl.text: .*no step/],
])("%j is refused", (fields, problem) => {
  expect(problemsOf({ steps: [{ ...MAIL, ...fields }] })).toEqual([expect.stringMatching(problem)]);
});

test.each([
  ["a", 160, 1],
  ["é", 161, 2],
  ["a", 306, 2],
  ["a", 307, 3],
  ["€", 80, 1],
  ["[", 81, 2],
  ["€", 153, 3],
  ["`", 71, 2],
  ["ê", 70, 1],
  ["ê", 135, 3],
  ["😀", 35, 1],
  ["😀", 67, 3],
])("%s, %i times, takes %i segments", (character, times, count) => {
  expect(segmentsOf(character.repeat(times)).count).toBe(count);
});

test("a text's length names the character that makes it dear", () => {
  expect(lengthInSegments(`${"a".repeat(80)}’`)).toBe('81 characters in 2 segments, which are short because of "’"');
});
