import { expect, inject, onTestFinished, test } from "vitest";
import { createPool } from "../../src/store/postgres/connections.ts";
import { Pipeline } from "../../src/store/postgres/pipeline.ts";

async function connect() {
  const pool = createPool(inject("postgresUrl"), {});
  const client = await pool.connect();
  onTestFinished(async () => {
    client.release(true);
    await pool.end();
  });
  return new Pipeline(client);
}

const share = (divisor) => ({ name: "share", text: "SELECT 12 / $1::bigint AS share", values: [divisor] });

test("each statement gets its own answer, when it is new and when it is prepared", async () => {
  const pipeline = await connect();
  const [long, odd] = ["x".repeat(10_000), ['a "b", {c}', "\\", "NULL", ""]];
  const echo = { name: "echo", text: "SELECT $1::text, $2::text[], $3::text", values: [long, odd, null] };
  for (const _ of ["new", "prepared"]) {
    const statements = [share(3), { text: "BEGIN" }, { ...echo, rowMode: "array" }, share(4), { text: "COMMIT" }];
    expect(await Promise.all(statements.map((each) => pipeline.send(each)))).toMatchObject([
      { command: "SELECT", rowCount: 1, rows: [{ share: 4 }] },
      { command: "BEGIN", rowCount: 0, rows: [] },
      { rows: [[long, odd, null]] },
      { rows: [{ share: 3 }] },
      { command: "COMMIT" },
    ]);
  }
});

test("a failure takes the rest of its statements with it, and their names can be used again", async () => {
  const pipeline = await connect();
  const skipped = { name: "skipped", text: "SELECT 2 AS two", values: [] };
  const outcomes = await Promise.allSettled(
    [{ text: "SELECT 1" }, share(0), skipped].map((each) => pipeline.send(each)),
  );
  expect(outcomes.map(({ reason }) => reason?.code)).toEqual([undefined, "22012", "22012"]);
  const again = await Promise.all([share(6), skipped].map((each) => pipeline.send(each)));
  expect(again.map(({ rows }) => rows)).toEqual([[{ share: 2 }], [{ two: 2 }]]);
});

test("a statement that comes while others are under way waits for them, also if they fail", async () => {
  const pipeline = await connect();
  const first = pipeline.send(share(0)).catch(({ code }) => code);
  await new Promise(process.nextTick);
  expect((await pipeline.send(share(1))).rows).toEqual([{ share: 12 }]);
  expect(await first).toBe("22012");
});
