import { describe, expect, test } from "vitest";
import { readCalendarFile } from "./read.ts";

const NOW = Date.parse("2027-01-01T00:00Z");
const read = (content, date_order) =>
  readCalendarFile(typeof content === "string" ? Buffer.from(content) : content, NOW, { date_order });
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

test.each([
  ["windows-1252", Buffer.from("2027-05-03;B\xfcro \x96 5 \x80", "latin1"), "Büro – 5 €"],
  ["UTF-16LE", Buffer.from("\uFEFF2027-05-03\tBüro\r\n", "utf16le"), "Büro"],
  ["shift_jis", Buffer.from("2027/5/3,\x8bx\x93\xfa", "latin1"), "休日"],
])("text in %s is read when it is named", (encoding, bytes, name) => {
  expect(faultOf(bytes).code).toBe("invalid_encoding");
  expect(readCalendarFile(bytes, NOW, { encoding }).days).toEqual([{ date: "2027-05-03", name }]);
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
    ["typed with blanks", "# Closures, 2027\n2027-05-03 Büro, zu\n# 2027-06-01, old\n2027-12-25 - Christmas"],
    ["with a stamp below", "Date;Name\n2027-05-03;Büro, zu\n2027-12-25;Christmas\nExported;2026-11-30"],
    ["with the date in parts", "Year;Month;Day;Name\n2027;5;3;Büro, zu\n2027;12;25;Christmas"],
    ["with German parts", "Anlass;Tag;Monat;Jahr\nBüro, zu;3.;Mai;2027\nChristmas;25.;Dezember;2027"],
    ["with parts from a data frame", ";year;month;day;name\n0;2027.0;5.0;3.0;Büro, zu\n1;2027.0;12.0;25.0;Christmas"],
    ["with a weekday among the parts", "Year;Month;Day;Date;Name\n2027;May;Mon;3;Büro, zu\n2027;Dec;Sat;25;Christmas"],
    ["with the year apart", "Year;Date;Holiday\n2027;3-May;Büro, zu\n2027;Dec 25;Christmas"],
    ["with parts and no headings", "2027;5;3;Büro, zu\n2027;12;25;Christmas"],
    ["with the year last and no headings", "3;5;2027;Büro, zu\n25;12;2027;Christmas"],
    ["with each date twice", "Date;Key;Name\n05/03/2027;20270503;Büro, zu\n12/25/2027;20271225;Christmas"],
    ["with one country", "Country;Date;Text\nGermany;2027-05-03;Büro, zu\nGermany;2027-12-25;Christmas"],
    ["from an East Asian keyboard", "２０２７／５／３;Büro, zu\n2027年12月25日;Christmas"],
    ["from a word processor", "2027–05–03;Büro, zu\n2027‑12‑25;Christmas"],
    ["from Markdown", "| Date | Name |\n| --- | :-- |\n| 2027-05-03 | Büro, zu |\n| 2027-12-25 | Christmas |"],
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

  test.each([
    ["lines", "a\n".repeat(200_001)],
    ["columns", `2027-01-01${",a".repeat(1000)}`],
    ["cells", `2027-01-01${",a".repeat(999)}${"\n2027-01-02".repeat(2000)}`],
  ])("too many %s are refused", (things, text) => {
    expect(faultOf(text)).toMatchObject({ code: "too_large", message: expect.stringContaining(things) });
  });

  test("a heading may give the order of its dates", () => {
    expect(datesIn("Date (DD/MM/YYYY)\n01/02/2027")).toEqual(["2027-02-01"]);
    expect(datesIn("date m/d/y\n01/02/2027")).toEqual(["2027-01-02"]);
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
    ["date,name\nTBD,Outing\n2027-12-25,Christmas", 2, '"TBD" is not a date'],
    ["date,created\n46746,2026-11-30", 2, "Format the column as dates"],
    ["No,Date\n1,25-Dec", 2, "It has no year"],
    ["year,month,day\n2027,2,30", 2, "does not exist"],
    ["year,month,day\n2027,2,3\n2027,,4\n2027,2,5", 3, "is not a date"],
    ["2027-12-24 to 2027-12-26", 1, "Put the last day in a column"],
    ["2027-12-24T23:00:00.000Z", 1, "may be midnight of the next day"],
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
    [ics("DTSTART:99991231 DURATION:P2D"), /after the year 9999/],
    [ics(START).slice(0, -30), /not whole/],
    [ics("DTSTART:20270601T100000Z"), /no whole days/],
  ])("refusal %#", (text, words) => {
    expect(faultOf(text).message).toMatch(words);
  });
});
