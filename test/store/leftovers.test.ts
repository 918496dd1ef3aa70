import Database from "better-sqlite3";
import { describe, expect, it } from "vitest";
import { isOnPostgres, newDatabase, openStore } from "../support/database.ts";

const nameOf = (index) => `person${String(index).padStart(4, "0")}x`;

describe.skipIf(isOnPostgres)("SQLite's files", () => {
  it("lose the copies that moving rows has left, and nothing else", async () => {
    const database = await newDatabase();
    const store = await openStore(database);
    const { writer } = store;
    writer.exec(
      "CREATE TABLE notes (id INTEGER PRIMARY KEY, name TEXT, body TEXT); CREATE INDEX by_name ON notes (name)",
    );
    await store.write(async () => {
      for (let id = 0; id < 5000; id++) {
        writer.run(
          "INSERT INTO notes VALUES (?, ?, ?)",
          id,
          nameOf((id * 7919) % 500),
          "a".repeat(id % 50 ? 200 : 30_000),
        );
        writer.run(
          "UPDATE notes SET body = ? WHERE id = ?",
          "b".repeat((id * 131) % 900),
          ((id * id * 31 + 7) % (id + 1)) >> 1,
        );
      }
    });
    writer.run("DELETE FROM notes WHERE name < ?", nameOf(250));
    const kept = writer.rows("SELECT * FROM notes");
    const left = async () =>
      ((await database.text()).match(/person\d{4}x/g) ?? []).filter((name) => name < nameOf(250));
    writer.exec("PRAGMA wal_checkpoint(TRUNCATE)");
    expect(await left()).not.toEqual([]);

    expect(await store.overwriteDeleted()).toBe(true);
    expect(await left()).toEqual([]);
    expect(writer.column("PRAGMA integrity_check")).toEqual(["ok"]);
    expect(writer.rows("SELECT * FROM notes")).toEqual(kept);
    // Pages that were in the cache would bring their gaps back.
    writer.run("UPDATE notes SET body = upper(body)");
    expect(await left()).toEqual([]);
  });

  it("are not said to be overwritten while another program reads them", async () => {
    const database = await newDatabase();
    const store = await openStore(database);
    const reader = new Database(database.path, { readonly: true });
    reader.exec("BEGIN; SELECT * FROM workspaces");
    await store.write(({ access }) => access.workspaces.rename(1, "Other"));
    expect(await store.overwriteDeleted()).toBe(false);
    reader.close();
    expect(await store.overwriteDeleted()).toBe(true);
  });
});
