// A batch's plans are made while the tables are empty, when any index looks as good as another, and are then kept.
import { expect, test } from "vitest";
import { mail, startMessageRig } from "../support/messages.ts";
import { CALL, manual, onEvent, pause } from "../support/rig.ts";

const [ROUNDS, SIZE] = [12, 25];

test("on a new database, no index is read more the more rows there are", async () => {
  const rig = await startMessageRig();
  await rig.succeed("PUT", "/v1/topics/news", {});
  const ask = mail({ to: "{{ run.key }}@example.com", topic: "news", text: '{{ link("answered", {}, "Yes") }}' });
  const settings = { overlap: "replace", cancel_on: "cancelled" };
  const batch = { id: "batch", type: "collect", event: "booked", for: "1h" };
  await rig.publish(
    onEvent({ event: "booked" }, [ask, { id: "wait", type: "wait", event: "paid" }], { name: "remind", settings }),
  );
  await rig.publish(onEvent({ event: "booked" }, [batch], { name: "digest" }));
  await rig.publish(manual([pause("1h"), CALL], { settings: { overlap: "queue" } }));
  for (let round = 0; round < ROUNDS; round++) {
    const keys = Array.from({ length: SIZE }, (_, index) => `k${round}-${index}`);
    for (const type of ["booked", "booked", "paid"]) {
      const id = (key) => `${key}-${crypto.randomUUID()}`;
      await rig.post(
        "/v1/events",
        keys.map((key) => ({ type, key, id: id(key), subject: key, occurred_at: rig.now })),
      );
    }
    await Promise.all(keys.map((key) => rig.post("/v1/automations/job/runs", { key }, { "idempotency-key": key })));
  }
  // A connection reports its statistics as it ends.
  await rig.restartAt(rig.now);
  const own = "FROM pg_stat_user_indexes WHERE schemaname = current_schema()";
  const scans = `SELECT sum(idx_scan) AS count ${own} AND relname = 'events'`;
  await expect.poll(async () => Number((await rig.sql.rows(scans))[0].count)).toBeGreaterThan(3 * ROUNDS * SIZE);
  const wasteful = `
    SELECT indexrelname, idx_scan, idx_tup_read ${own}
    AND idx_scan >= ${ROUNDS * SIZE} AND idx_tup_read > 20 * idx_scan`;
  expect(await rig.sql.rows(wasteful)).toEqual([]);
});
