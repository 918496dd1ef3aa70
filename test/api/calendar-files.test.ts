import { expect, it } from "vitest";
import { createClient } from "../../src/client/client.ts";
import { API_KEY, startRig } from "../support/rig.ts";

const FILE = Buffer.from(
  "Country;Closed;Short;Name\nDE;03.05.2027;05.05.2027;Büro zu\nFR;14.07.2027;;Fête\nAT;26.10.2027;;",
  "latin1",
);

it("asks what an ambiguous file means, and reads it once it is told", async () => {
  const rig = await startRig();
  const api = createClient({ url: await rig.app.listen({ port: 0, host: "127.0.0.1" }), apiKey: API_KEY });
  const failureOf = (choices) => api.readCalendar(FILE, choices).catch(({ failure }) => failure);
  expect(await failureOf({})).toMatchObject({
    status: 422,
    code: "invalid_encoding",
    question: { option: "encoding" },
  });
  expect(await failureOf({ encoding: "latin1" })).toMatchObject({
    code: "ambiguous_column",
    detail: expect.stringContaining("column=Closed"),
    question: { option: "column", values: ["Closed", "Short"] },
  });
  const choices = { encoding: "latin1", column: ["Closed"] };
  expect((await failureOf(choices)).question).toEqual({
    option: "rows",
    column: "Country",
    values: ["AT", "DE", "FR"],
  });

  const { days } = await api.readCalendar(FILE, { ...choices, rows: ["Country=DE", "Country=FR"] });
  expect(days).toEqual([
    { date: "2027-05-03", name: "Büro zu" },
    { date: "2027-07-14", name: "Fête" },
  ]);
  expect((await api.listCalendars()).data).toEqual([]);
  expect((await api.setCalendar("read", { days })).day_count).toBe(2);
  expect((await api.getCalendar("read")).days).toEqual(days);
});

it.each([
  ["", "2027-12-24\n2027-02-30", 422, "Line 2: "],
  ["", "", 422, "no dates"],
  ["?encoding=ansi", "2027-12-24", 422, '"ansi" is not an encoding'],
  ["?colum=a", "2027-12-24", 422, 'Did you mean "column"'],
  ["", "\n".repeat(4 * 1024 * 1024 + 1), 413, "4 MiB"],
])("refuses a wrong file or choice: %#", async (query, text, status, words) => {
  const rig = await startRig();
  const { body } = await rig.request("POST", `/v1/calendars/read${query}`, text, { "content-type": "text/csv" });
  expect(body).toMatchObject({ status, detail: expect.stringContaining(words) });
});
