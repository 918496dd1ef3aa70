import { describe, expect, test } from "vitest";
import { readCalendarFile } from "./read.ts";

const NOW = Date.parse("2027-01-01T00:00Z");
const read = (content, order) =>
  readCalendarFile(typeof content === "string" ? Buffer.from(content) : content, NOW, order);
const datesIn = (content, order) => read(content, order).days.map(({ date }) => date);

function faultOf(content) {
  try {
    return read(content);
  } catch ({ code, line, message }) {
    return { code, line, message };
  }
}

test.each(["latin1", "utf16le"])("text in %s is refused, with how to save it", (encoding) => {
  expect(faultOf(Buffer.from("2027-05-03;Büro", encoding)).message).toContain("as CSV UTF-8");
});

describe("CSV", () => {
  const DAYS = [
    { date: "2027-05-03", name: "Büro, zu" },
    { date: "2027-12-25", name: "Christmas" },
  ];

  test.each([
    ["clean", 'date,name\n2027-05-03,"Büro, zu"\n2027-12-25,Christmas\n'],
    ["without headings", '2027-12-25,Christmas\n2027/5/3,"Büro, zu"'],
    [
      "from a German Excel",
      "\uFEFFClosures 2027;\r\n;\r\nDatum;Anlass\r\n03.05.2027;Büro, zu\r\n;\r\n25.12.2027;Christmas\r\n",
    ],
    ["with its separator named", "sep=;\n3.5.27;Büro, zu\n25.12.27;Christmas"],
    ["with tabs", "\uFEFFName\tDate\nBüro, zu\t5/3/2027\nChristmas\t12/25/2027 0:00"],
    [
      "with a dated title",
      "Exported;2026-11-30\nNo;Day;Date;Reason\n1;Mon;3 May 2027;Büro, zu\n2;Sat;Dec 25, 2027;Christmas",
    ],
    ["with German words", "Datum;Anlass\nMo, 03.05.2027;Büro, zu\nSamstag, 25. Dezember 2027;Christmas"],
    ["with weekdays before the names", "Monday;2027-05-03;Büro, zu\nSaturday;2027-12-25;Christmas"],
    [
      "for Google Calendar",
      'Subject,Start Date,Start Time\n"Büro, zu",5/3/2027,\nLunch,6/1/2027,12:00 PM\nChristmas,12/25/2027,',
    ],
    [
      "from Outlook",
      '"Subject","Start Date","Start Time","End Date","End Time","All day event","Reminder Date"\n' +
        '"Büro, zu","5/3/2027","12:00:00 AM","5/4/2027","12:00:00 AM","True","5/2/2027"\n' +
        '"Lunch","6/1/2027","12:00:00 PM","6/1/2027","1:00:00 PM","False","6/1/2027"\n' +
        '"Christmas","12/25/2027","12:00:00 AM","12/26/2027","12:00:00 AM","True","12/24/2027"\n',
    ],
  ])("%s", (_name, content) => {
    expect(read(content).days).toEqual(DAYS);
  });

  test("a range takes in its last day, and a line below the table is noted", () => {
    const { days, notes } = read("from,to,name\n2027-12-30,2028-01-01,Break\n2027-06-01,,Outing\nTotal,,2");
    expect(days.map(({ date }) => date)).toEqual(["2027-06-01", "2027-12-30", "2027-12-31", "2028-01-01"]);
    expect(notes).toEqual([expect.stringContaining("Line 4 has no date")]);
  });

  test.each(["Startdatum;Enddatum", "Date from;Date to", "From date;To date", "Datum von;Datum bis", "Starts;Ends"])(
    "%s heads a range",
    (headings) => {
      expect(datesIn(`${headings}\n30.12.2027;01.01.2028`)).toEqual(["2027-12-30", "2027-12-31", "2028-01-01"]);
    },
  );

  test("a second column of dates that is not headed as the end is noted", () => {
    expect(read("Date,Observed\n2027-12-25,2027-12-27")).toEqual({
      days: [{ date: "2027-12-25", name: "" }],
      notes: ['The dates under "Observed" are left out.'],
    });
    expect(read("2027-12-25,2027-12-27").notes).toEqual([expect.stringContaining("a first and a last day")]);
  });

  test("dates that could be either way round need to be told", () => {
    const text = "date\n01/02/2027\n03/04/2027";
    expect(faultOf(text)).toEqual({
      code: "ambiguous_date",
      line: 2,
      message: '"01/02/2027" could be 1 February or 2 January.',
    });
    expect(datesIn(text, "day-first")).toEqual(["2027-02-01", "2027-04-03"]);
    expect(datesIn(text, "month-first")).toEqual(["2027-01-02", "2027-03-04"]);
  });

  test.each([
    ["31.02.2027\n25.12.2027", 1, "does not exist"],
    ["2027-12\n2027-12-25", 1, "is not a date"],
    ["date,name\n2027-12-24,a\nsoon,b\n2027-12-25,c", 3, '"soon" is not a date'],
    ["date\n2027-12-24\n46746", 3, "Format the column as dates"],
    ["date\n46746", 2, "Format the column as dates"],
    ["Datum;Anlass\n24.12.2027 - 26.12.2027;Zu", 2, '26.12.2027" is not a date. Put the last day in a column'],
    ["25/12/2027\n12/26/2027", 2, "one way"],
    ["from,to\n2027-12-25,2027-12-24", 2, "Swap"],
    ["from,to\n2027-12-25,9999-12-24", 2, "more than 10,000 days"],
    ['2027-12-24,a\n2027-12-25,"b', 2, "quotation mark"],
    ["", undefined, "no dates"],
    ["PK\u0003\u0004\0", undefined, "Save a workbook as CSV"],
  ])("%j is refused", (text, line, words) => {
    expect(faultOf(text)).toMatchObject({ line, message: expect.stringContaining(words) });
  });
});

describe("ICS", () => {
  const ics = (...events) =>
    [
      "BEGIN:VCALENDAR",
      ...events.flatMap((lines) => ["BEGIN:VEVENT", "UID:a", ...lines.split(" "), "END:VEVENT"]),
      "END:VCALENDAR",
    ].join("\r\n");
  const START = "DTSTART;VALUE=DATE:20271224";

  test.each([
    [[START], ["2027-12-24"]],
    [[`${START} DTEND;VALUE=DATE:20271226`], ["2027-12-24", "2027-12-25"]],
    [["DTSTART:20271224 DURATION:P2D"], ["2027-12-24", "2027-12-25"]],
    [["DTSTART;TZID=Nowhere:20271224T000000 DTEND;TZID=Nowhere:20271225T000000"], ["2027-12-24"]],
    [["DTSTART:20271223T230000Z DTEND:20271224T230000Z X-MICROSOFT-CDO-ALLDAYEVENT:TRUE"], ["2027-12-24"]],
    [
      [`${START} RRULE:FREQ=WEEKLY;COUNT=3 EXDATE;VALUE=DATE:20271231 RDATE;VALUE=DATE:20280301`],
      ["2027-12-24", "2028-01-07", "2028-03-01"],
    ],
    [[`${START} RRULE:FREQ=DAILY;UNTIL=20271225T225959Z`], ["2027-12-24", "2027-12-25"]],
    [
      ["DTSTART;VALUE=DATE:20271125 RRULE:FREQ=YEARLY;BYMONTH=11;BYDAY=4TH;UNTIL=20281123"],
      ["2027-11-25", "2028-11-23"],
    ],
    [["DTSTART;VALUE=DATE:20280229 RRULE:FREQ=YEARLY;COUNT=2"], ["2028-02-29", "2032-02-29"]],
    [[`${START} RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30`], ["2027-12-24"]],
    [
      [
        `${START} RRULE:FREQ=YEARLY;COUNT=3`,
        "RECURRENCE-ID;VALUE=DATE:20281224 DTSTART;VALUE=DATE:20281222",
        "RECURRENCE-ID;VALUE=DATE:20291224 DTSTART;VALUE=DATE:20291224 STATUS:CANCELLED",
      ],
      ["2027-12-24", "2028-12-22"],
    ],
  ])("%j", (events, dates) => {
    expect(datesIn(ics(...events))).toEqual(dates);
  });

  test("blanks at the ends of lines do not matter", () => {
    expect(datesIn(ics(START).replaceAll("\r\n", "  \r\n"))).toEqual(["2027-12-24"]);
  });

  test("what is left out or cut short is noted", () => {
    const { days, notes } = read(
      ics(`${START} SUMMARY:Eve\\,late RRULE:FREQ=YEARLY`, "DTSTART:20270601T100000Z DTEND:20270601T110000Z"),
    );
    expect([days.length, days.at(-1)]).toEqual([11, { date: "2037-12-24", name: "Eve,late" }]);
    expect(notes).toEqual([
      expect.stringContaining("1 event with a time of day"),
      expect.stringContaining("end of 2037"),
    ]);
  });

  test.each([
    [ics("SUMMARY:Fair DTSTART;VALUE=DATE:20270230"), /"Fair".*no date/],
    [ics(`${START} RRULE:FREQ=SECONDLY`), /only daily/],
    [ics(`${START} DURATION:P100D RRULE:FREQ=DAILY`), /more than 100,000/],
    [ics(START).slice(0, -30), /not whole/],
    [ics("DTSTART:20270601T100000Z"), /no whole days/],
  ])("refusal %#", (text, words) => {
    expect(faultOf(text).message).toMatch(words);
  });
});
