// A batch's first plans are made while the tables are empty, when any index looks as good as another.
import { expect, test } from "vitest";
import { newDatabase } from "../support/database.ts";
import { mail, startMessageRig } from "../support/messages.ts";
import { CALL, manual, onEvent, pause } from "../support/rig.ts";

const [ROUNDS, SIZE] = [4, 25];

test("once a new database has a thousand keys, a lookup reads only its own rows", async () => {
  const rig = await startMessageRig({ database: await newDatabase() });
  await rig.succeed("PUT", "/v1/topics/news", {});
  const ask = mail({ to: "{{ run.key }}@example.com", topic: "news", text: '{{ link("answered", {}, "Yes") }}' });
  const settings = { overlap: "replace", cancel_on: "cancelled" };
  const batch = { id: "batch", type: "collect", event: "booked", for: "1h" };
  await rig.publish(
    onEvent({ event: "booked" }, [ask, { id: "wait", type: "wait", event: "paid" }], { name: "remind", settings }),
  );
  await rig.publish(onEvent({ event: "booked" }, [batch], { name: "digest" }));
  await rig.publish(manual([pause("1h"), CALL], { settings: { overlap: "queue" } }));
  let [keysMade, eventsSent] = [0, 0];
  const send = (events) => {
    eventsSent += events.length;
    return rig.post("/v1/events", events);
  };
  const work = async (size) => {
    const keys = Array.from({ length: size }, () => `k${keysMade++}`);
    for (const type of ["booked", "booked", "paid"])
      await send(keys.map((key) => ({ type, key, id: crypto.randomUUID(), subject: key, occurred_at: rig.now })));
    await Promise.all(keys.map((key) => rig.post("/v1/automations/job/runs", { key }, { "idempotency-key": key })));
  };
  const statistics = async () => {
    // A connection reports them as a transaction ends, and at most once a second.
    const [expected, own] = [eventsSent, "WHERE schemaname = current_schema()"];
    const reported = async () => {
      await send([{ type: "unheard" }]);
      return (await rig.sql.column(`SELECT n_tup_ins FROM pg_stat_user_tables ${own} AND relname = 'events'`))[0];
    };
    await expect.poll(reported, { interval: 250 }).toBeGreaterThan(expected);
    return rig.sql.rows(`SELECT indexrelname, idx_scan, idx_tup_read FROM pg_stat_user_indexes ${own} ORDER BY 1`);
  };

  for (const size of [1, 1, 25, 25, 25, 25, 25, 250, 250, 250, 125]) await work(size);
  const before = await statistics();
  for (let round = 0; round < ROUNDS; round++) await work(SIZE);
  const used = (await statistics())
    .map(({ indexrelname, idx_scan, idx_tup_read }, index) => ({
      indexrelname,
      scans: idx_scan - before[index].idx_scan,
      read: idx_tup_read - before[index].idx_tup_read,
    }))
    .filter(({ scans }) => scans >= ROUNDS * SIZE);
  expect(used.filter(({ scans, read }) => read > 20 * scans)).toEqual([]);
  expect(used.map(({ indexrelname }) => indexrelname)).toContain("events_workspace_id_id_key");
});
