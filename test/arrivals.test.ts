import { once } from "node:events";
import { connect, createServer } from "node:net";
import { expect, it, onTestFinished } from "vitest";
import { Arrivals } from "../src/server/arrivals.ts";
import { SqliteStore } from "../src/store/sqlite/sqlite-store.ts";
import { scratchFolder } from "./support/folder.ts";

it("accepts the connections that wait before it begins a batch", async () => {
  const arrivals = new Arrivals(() => 0);
  const store = new SqliteStore(`${scratchFolder()}/belfry.db`, arrivals.letIn);
  let accepted = 0;
  const server = createServer(() => accepted++).on("connection", arrivals.note);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const callers = Array.from({ length: 30 }, () => connect(server.address().port, "127.0.0.1"));
  onTestFinished(async () => {
    for (const caller of callers) caller.destroy();
    server.close();
    await store.close();
  });
  await Promise.race(callers.map((caller) => once(caller, "connect")));
  await store.batch(async () => expect(accepted).toBe(30));
});

it("is not held up by connections that never stop coming", async () => {
  let turns = 0;
  const arrivals = new Arrivals(() => turns);
  const flood = () => {
    arrivals.note();
    if (++turns < 1000) setImmediate(flood);
  };
  flood();
  await arrivals.letIn();
  expect(turns).toBeLessThan(100);
});
