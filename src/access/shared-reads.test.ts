import { expect, it } from "vitest";
import { SharedReads } from "./shared-reads.ts";

/** A read sees the database as it is when the read begins, and answers when the test lets it. */
function slowDatabase() {
  const database = { value: "valid", reads: [] };
  const shared = new SharedReads((key) => {
    const seen = `${key} ${database.value}`;
    return new Promise((resolve, reject) => database.reads.push({ answer: () => resolve(seen), reject }));
  });
  return { database, shared };
}

const nextTurn = () => new Promise(setImmediate);

it("shares a read among callers with one key, and not across keys", async () => {
  const { database, shared } = slowDatabase();
  const keys = [..."a".repeat(50), "b"];
  const answers = keys.map((key) => shared.get(key));
  await nextTurn();
  expect(database.reads).toHaveLength(3);
  for (const { answer } of database.reads) answer();
  expect(await Promise.all(answers)).toEqual(keys.map((key) => `${key} valid`));
});

it("gives no caller a read that began before it came", async () => {
  const { database, shared } = slowDatabase();
  const early = [shared.get("a"), shared.get("a")];
  await nextTurn();
  database.value = "revoked";
  const late = [shared.get("a"), shared.get("a")];
  await nextTurn();
  for (const { answer } of database.reads) answer();
  expect(await Promise.all([...early, ...late])).toEqual(["a valid", "a valid", "a revoked", "a revoked"]);
});

it("keeps nothing of a read that failed", async () => {
  const { database, shared } = slowDatabase();
  const failing = Promise.allSettled([shared.get("a"), shared.get("a")]);
  await nextTurn();
  for (const { reject } of database.reads.splice(0)) reject(new Error("down"));
  expect((await failing).map(({ status }) => status)).toEqual(["rejected", "rejected"]);
  const again = shared.get("a");
  database.reads[0].answer();
  expect(await again).toBe("a valid");
});
