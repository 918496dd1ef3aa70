import pg from "pg";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { FOR_NO_KEY_UPDATE, FOR_UPDATE, inList, SKIP_LOCKED } from "../../src/store/sql/dialects.ts";
import { EMPTY, sql } from "../../src/store/sql/statement.ts";
import { isOnPostgres, newDatabase, openStore } from "../support/database.ts";

const ODD = `a"b\\c,{'?$1} NULL`;
const NOTES = [
  [1, "a", "one", "éé"],
  [2, "b", "two", "bb"],
  [3, "a", ODD, null],
  [4, null, "one", "dd"],
  [5, "a", "two", "ee"],
];

async function withNotes() {
  const database = await newDatabase();
  const { db } = database.sqlOf(await openStore(database));
  await db.run(sql`CREATE TABLE notes (id BIGINT PRIMARY KEY, key TEXT, type TEXT, body TEXT)`);
  await db.insertMany({ table: "notes", columns: ["id", "key", "type", "body"] }, NOTES);
  const idsForEach = async (...request) => (await db.rowsForEach(...request)).map((rows) => rows.map(({ id }) => id));
  return { db, url: database.url, idsForEach };
}

const newest = (key, limit = 9) => sql`SELECT id, body FROM notes WHERE key = ${key} ORDER BY id DESC LIMIT ${limit}`;

it("binds values, and tells apart the statements that one template gives", async () => {
  const { db } = await withNotes();
  const ids = (first, second) => db.column(sql`SELECT id FROM notes WHERE type = ${first} ${second} ORDER BY id`);
  expect(await ids(ODD, EMPTY)).toEqual([3]);
  expect(await ids("one", sql`AND id ${inList([4, 5])}`)).toEqual([4]);
  expect(await ids("one", sql`AND id ${inList([])}`)).toEqual([]);
  expect(await ids(sql`type`, EMPTY)).toEqual([1, 2, 3, 4, 5]);
  expect(await ids("type", EMPTY)).toEqual([]);
});

describe("rowsForEach", () => {
  it("gives each query's rows in its own order, with one statement", async () => {
    const { db, idsForEach } = await withNotes();
    const sent = vi.spyOn(pg.Client.prototype, "query");
    onTestFinished(() => sent.mockRestore());
    const keyless = sql`SELECT id, body FROM notes WHERE key IS NULL`;
    const queries = [newest("a", 2), newest("none"), keyless, newest(null), newest("b"), newest("a")];
    expect(await idsForEach(queries)).toEqual([[5, 3], [], [4], [], [2], [5, 3, 1]]);
    expect(sent.mock.calls.filter(([{ text }]) => text?.includes("notes"))).toHaveLength(Number(isOnPostgres));
    expect(await db.rowsForEach([newest("b"), newest("b")])).toEqual(Array(2).fill([{ id: 2, body: "bb" }]));
    expect(await idsForEach([newest(null), newest(null)])).toEqual([[], []]);
    expect(await idsForEach([])).toEqual([]);
  });

  it("takes lists of any length and content", async () => {
    const { idsForEach } = await withNotes();
    const ofTypes = (types) => sql`SELECT id FROM notes WHERE type ${inList(types)} ORDER BY id`;
    const ofIds = (ids) => sql`SELECT id FROM notes WHERE id ${inList(ids)} ORDER BY id`;
    expect(await idsForEach([[], ["one", ODD], ["two"]].map(ofTypes))).toEqual([[], [1, 3, 4], [2, 5]]);
    expect(await idsForEach([ofIds([2, 1]), ofIds([5]), ofTypes([ODD])])).toEqual([[1, 2], [5], [3]]);
    expect(await idsForEach([[], []].map(ofIds))).toEqual([[], []]);
  });

  it.each([
    [1, [[], [5]]],
    [4, [[], [5, 3, 1]]],
    [5, [[], [5, 3, 1], [2]]],
    [7, [[], [5, 3, 1], [2], [], [5]]],
    [99, [[], [5, 3, 1], [2], [], [5, 3]]],
  ])("ends with the row that reaches %i characters", async (characters, expected) => {
    const { idsForEach } = await withNotes();
    const queries = [newest("none"), newest("a"), newest("b"), newest("none"), newest("a", 2)];
    expect(await idsForEach(queries, { large: ["body"], characters })).toEqual(expected);
  });
});

it.each([
  ["FOR UPDATE", FOR_UPDATE],
  ["FOR NO KEY UPDATE", FOR_NO_KEY_UPDATE],
])("takes %s, and with SKIP LOCKED passes over what another holds", async (_, lock) => {
  const { db, url, idsForEach } = await withNotes();
  const locking = (key, skip) => sql`${newest(key, 1)} ${lock} ${skip}`;
  expect(await db.column(locking("a", EMPTY))).toEqual([5]);
  if (isOnPostgres) {
    const other = new pg.Client(url);
    await other.connect();
    onTestFinished(() => other.end());
    await other.query("BEGIN; UPDATE notes SET body = '' WHERE id = 5");
  }
  const queries = [locking("a", SKIP_LOCKED), sql`SELECT id, body FROM notes WHERE id = 2 ${lock}`];
  const free = [[isOnPostgres ? 3 : 5], [2]];
  expect(await idsForEach(queries)).toEqual(free);
  expect(await idsForEach(queries.slice(0, 1), { large: ["body"], characters: 100 })).toEqual(free.slice(0, 1));
});

it("runs the statements of a write in the order of the calls, also when none waits for another", async () => {
  const store = await openStore();
  const seen = await store.write(({ state }) =>
    Promise.all([1, 2].flatMap((value) => [state.set("moved_in", value), state.get("moved_in")])),
  );
  expect(seen).toEqual([undefined, 1, undefined, 2]);
});
