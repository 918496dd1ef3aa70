// A file that could be read in several ways gives a question, and each answer gives its own days.
import { describe, expect, test } from "vitest";
import { readCalendarFile } from "./read.ts";

const read = (text, choices = {}) => readCalendarFile(Buffer.from(text), Date.parse("2027-01-01T00:00Z"), choices);
const daysIn = (text, choices = {}) => read(text, choices).days.map(({ date }) => date.slice(5));

function faultOf(text, choices = {}) {
  try {
    return read(text, choices);
  } catch ({ code, message, question }) {
    return { code, message, question };
  }
}

describe("columns", () => {
  const TWO = "Closed,Short_Days\n2027-01-01,2027-01-03\n2027-02-15,2027-02-16\n2027-05-31,\n";

  test.each([
    [TWO, ["Closed", "Short_Days"]],
    ["Date,Observed\n2027-12-25,2027-12-27", ["Date", "Observed"]],
    ["Date,Moved to\n2027-12-25,2027-12-27", ["Date", "Moved to"]],
    ["Moved from,Moved to\n2027-12-25,2027-12-27", ["Moved from", "Moved to"]],
    ["Date,Week ending\n2027-12-23,2027-12-26", ["Date", "Week ending"]],
    ["Closed from,Reopens\n2027-12-23,2027-12-27", ["Closed from", "Reopens"]],
    ["Holiday,2027,2028\nNew Year,2027-01-01,2028-01-01", ["2027", "2028"]],
    ["Exported,2026-11-30\nClosed,Short\n2027-12-25,2027-12-27", ["Closed", "Short"]],
    ["2027-12-25,2027-12-27", ["1", "2"]],
    ["2027-06-01,,Outing\n2027-12-25,2027-12-27,Break", ["1", "2"]],
    [`date,other\n${"2027-01-01,\n".repeat(50)}2027-01-02,2027-03-01`, ["date", "other"]],
  ])("no heading makes a range of file %#", (text, values) => {
    expect(faultOf(text)).toMatchObject({ code: "ambiguous_column", question: { option: "column", values } });
  });

  test.each([
    [{ column: ["closed"] }, ["01-01", "02-15", "05-31"]],
    [{ column: ["2"] }, ["01-03", "02-16"]],
    [{ column: ["Closed", "Short_Days"] }, ["01-01", "01-03", "02-15", "02-16", "05-31"]],
    [{ end_column: "Short_Days" }, ["01-01", "01-02", "01-03", "02-15", "02-16", "05-31"]],
  ])("%j", (choices, days) => {
    expect(daysIn(TWO, choices)).toEqual(days);
  });

  test.each([
    "startDate,endDate\n2027-12-24,2027-12-26",
    "First day,Last day,Last updated\n2027-12-24,2027-12-26,2026-01-01",
    "Closed,Until\n2027-12-24,2027-12-26",
    "start_year,start_month,start_day,end_year,end_month,end_day\n2027,12,24,2027,12,26",
    "2027-12-24,2027-12-25,2027-12-26",
    "2027-12-24 2027-12-25 2027-12-26",
    "Closed;24.12.2027;25.12.2027;26.12.2027",
    "Days off\n2027-12-24,2027-12-25,2027-12-26\n2027-12-24",
  ])("%j is three days", (text) => {
    expect(daysIn(text)).toEqual(["12-24", "12-25", "12-26"]);
  });

  test("a line of three dates has none between them", () => {
    expect(daysIn("2027-01-01,2027-05-31,2027-12-25")).toEqual(["01-01", "05-31", "12-25"]);
  });

  test("the date on which a row was written is left out, with a note", () => {
    expect(read("created_at,holiday\n2026-03-01 10:15:00,2027-12-25")).toEqual({
      days: [{ date: "2027-12-25", name: "" }],
      notes: ['The dates under "created_at" are left out.'],
    });
  });

  test("a choice that does not fit is refused, unless it is for another file", () => {
    expect(faultOf(TWO, { column: ["Closd"] })).toMatchObject({
      code: "invalid_choice",
      message: expect.stringContaining("Short_Days"),
    });
    expect(faultOf(TWO, { column: ["1"], end_column: "1" }).code).toBe("invalid_choice");
    expect(daysIn("2027-12-25", { column: ["Closed"], rows: ["a=b"], isShared: true })).toEqual(["12-25"]);
  });
});

describe("rows", () => {
  const WORLD = `country_name,country_code,state,date,name
Germany,DE,,2027-01-01,New Year
Germany,DE,"BY, BW",2027-01-06,Epiphany
Germany,DE,BE,2027-03-08,Women's Day
"Korea, Republic of",KR,all,2027-03-01,Independence Movement Day
France,FR,,2027-07-14,National Day`;

  test("countries are asked about, and then the regions of the chosen one", () => {
    expect(faultOf(WORLD)).toMatchObject({
      code: "ambiguous_rows",
      question: { option: "rows", column: "country_name", values: ["France", "Germany", "Korea, Republic of"] },
    });
    expect(faultOf(WORLD, { rows: ["country_code=de"] }).question).toMatchObject({ values: ["", "BE", "BW", "BY"] });
  });

  test.each([
    [
      ["country_code=FR", "country_code=KR"],
      ["03-01", "07-14"],
    ],
    [["country_name=Korea, Republic of"], ["03-01"]],
    [
      ["country_code=DE", "state=BW"],
      ["01-01", "01-06"],
    ],
    [["country_code=DE", "state="], ["01-01"]],
    [
      ["country_code=*", "state=*"],
      ["01-01", "01-06", "03-01", "03-08", "07-14"],
    ],
  ])("%j", (rows, days) => {
    expect(daysIn(WORLD, { rows })).toEqual(days);
  });

  test.each([
    ["name,country,date\nA,AA,2027-03-01\nB,BB,2027-03-02", "country=AA"],
    ["AA,2027-03-01,Lake Day\nBB,2027-03-02,Harvest Day", "1=AA"],
    ["date,is_holiday\n2027-03-01,1\n2027-03-02,0", "is_holiday=1"],
    ["date,name,type\n2027-03-01,A,Public holiday\n2027-03-02,B,Observance", "type=Public holiday"],
    ["date,name,status\n2027-03-01,A,Closed\n2027-03-02,B,Early close", "status=closed"],
  ])("%j needs %s", (text, choice) => {
    expect(faultOf(text).question.column).toBe(choice.split("=")[0]);
    expect(daysIn(text, { rows: [choice] })).toEqual(["03-01"]);
  });

  test("a column under which days repeat is asked about, whatever its heading", () => {
    const rows = (land, days) => days.map((day) => `${land},2027-01-0${day},Fête ${day}`);
    const text = ["pays,jour,nom", ...rows("France", [1, 2, 3]), ...rows("Suisse", [1, 2, 4])].join("\n");
    expect(faultOf(text).question).toEqual({ option: "rows", column: "pays", values: ["France", "Suisse"] });
    expect(read(text, { rows: ["pays=Suisse"] }).days.at(-1)).toEqual({ date: "2027-01-04", name: "Fête 4" });
  });

  test.each([
    "date,office\n2027-03-01,Rome\n2027-03-02,Rome\n2027-03-01,Oslo\n2027-03-02,Oslo",
    "date,day,name\n2027-03-01,MON,A\n2027-03-02,TUE,B",
    "date,name,type\n2027-03-01,A,Federal\n2027-03-02,B,Company",
    "2027-03-01,Half day\n2027-03-02,Outing\n2027-03-02,Audit",
  ])("%j needs no choice", (text) => {
    expect(daysIn(text)).toEqual(["03-01", "03-02"]);
  });

  test("a value matches however it was typed", () => {
    const text = "date,country\n2027-03-01,de\n2027-03-02,DE.\n2027-03-03,ＤＥ\n2027-03-04,FR";
    expect(daysIn(text, { rows: ["country=DE"] })).toEqual(["03-01", "03-02", "03-03"]);
  });

  test("any column can choose rows, and a value that no row has is refused", () => {
    expect(daysIn("year,month,day\n2027,1,2\n2028,3,4", { rows: ["year=2028"] })).toEqual(["03-04"]);
    expect(faultOf(WORLD, { rows: ["country_code=UK"] }).message).toContain('They have "DE", "FR", "KR"');
    expect(faultOf(WORLD, { rows: ["DE"] }).message).toContain('as in "country=DE"');
  });
});

describe("Google's holidays", () => {
  const calendar = (...descriptions) =>
    [
      "BEGIN:VCALENDAR",
      ...descriptions.map(
        (text, index) =>
          `BEGIN:VEVENT\nUID:2027010${index + 1}_abc@google.com\nDTSTART;VALUE=DATE:2027010${index + 1}\nDESCRIPTION:${text}\nEND:VEVENT`,
      ),
      "END:VCALENDAR",
    ].join("\n");

  test.each([
    "Observance",
    "Observance\\nTo hide observances\\, go to Google Calendar Setting\n s > Holidays in Utopia",
    "Gedenktag in Tirol",
    "祭日\\n祭日を非表示にするには、Google カレンダーの [設定] に移動してください",
  ])("%j is no day off", (description) => {
    const text = calendar("Public holiday\\nDate is tentative", description, "Observance of our founding: closed");
    expect(read(text)).toMatchObject({ observances: 1, notes: [expect.stringContaining("1 observance")] });
    expect(daysIn(text)).toEqual(["01-01", "01-03"]);
    expect(daysIn(text, { observances: true })).toEqual(["01-01", "01-02", "01-03"]);
  });

  test("a file of nothing but observances asks whether they count", () => {
    expect(faultOf(calendar("Observance"))).toMatchObject({ code: "only_observances" });
  });

  test("a regional holiday counts for its regions", () => {
    const text = calendar("Public holiday", "Public holiday in Bavaria\\, Saxony", "Public holiday in: Berlin");
    expect(faultOf(text).question).toMatchObject({ column: "region", values: ["", "Bavaria", "Berlin", "Saxony"] });
    expect(daysIn(text, { rows: ["region=Saxony"] })).toEqual(["01-01", "01-02"]);
  });
});
