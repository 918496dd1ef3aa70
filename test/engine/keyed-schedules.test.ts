import { describe, expect, it } from "vitest";
import { addKey } from "../support/people.ts";
import { at, CALL, NOTE, pause, scheduled, startRig } from "../support/rig.ts";

const URL = "/v1/automations/job/schedules";
// biome-ignore lint/suspicious/noThenProperty: It is the field's name.
const POSTPONE = { then: "postpone" };
const DAILY = { keyed: true, repeat: "day", at: "09:00" };

async function keyedRig(trigger = DAILY, steps = [NOTE], options = {}) {
  const rig = await startRig(options);
  await rig.publish(scheduled(trigger, steps));
  return Object.assign(rig, {
    set: (key, body = {}) => rig.succeed("PUT", `${URL}/${encodeURIComponent(key)}`, body),
    next: async (key) => (await rig.get(`${URL}/${key}`)).next_occurrence,
    log: async (key) =>
      (await rig.get(`/v1/automations/job/ticks?limit=1000&key=${key}`)).data
        .reverse()
        .map((tick) => [tick.at, tick.outcome]),
    started: async () => (await rig.runs()).map((run) => `${run.key} ${run.trigger.scheduled_at}`).sort(),
  });
}

describe("a schedule for each key", () => {
  it("starts runs with the key and its data, on the live version, and the automation has no ticks of its own", async () => {
    const rig = await keyedRig();
    const set = await rig.set("a/b ü", {
      repeat: "week",
      weekdays: ["mon"],
      at: "18:00",
      timezone: "Asia/Tokyo",
      data: { email: "a@example.com" },
    });
    expect(set).toMatchObject({
      key: "a/b ü",
      state: "active",
      next_occurrence: at("09:00"),
      description: "Every Monday at 18:00 (Asia/Tokyo)",
    });
    await rig.set("plain", { at: "09:01", weekdays: null });
    await rig.publish(scheduled(DAILY, [{ ...NOTE, message: "{{ run.key }}" }]));
    await rig.skipTo(at("08:59:59.999"));
    expect(await rig.runs()).toEqual([]);
    await rig.runTo(at("09:01"));
    expect((await rig.runs()).reverse()).toMatchObject([
      {
        key: "a/b ü",
        version: 2,
        accepted_at: at("09:00"),
        trigger: { type: "schedule", data: { email: "a@example.com" } },
      },
      { key: "plain", accepted_at: at("09:01"), trigger: { data: {}, scheduled_at: at("09:01") } },
    ]);
    expect(await rig.get("/v1/automations/job")).toMatchObject({ next_occurrence: null, schedule: { keyed: true } });
    expect(await rig.get(`${URL}/plain`)).toMatchObject({
      next_occurrence: "2027-05-04T09:01:00.000Z",
      last_tick: { outcome: "started" },
    });
  });

  it("replaces the default's whole pattern with repeat or cron, and one way of naming a day with another", async () => {
    const rig = await keyedRig({ keyed: true, repeat: "month", weekday: "fri", nth: 1, at: "09:00" });
    expect((await rig.set("a", { cron: "30 8 * * *" })).next_occurrence).toBe(at("08:30"));
    expect((await rig.set("a", { day: 20 })).next_occurrence).toBe("2027-05-20T09:00:00.000Z");
    const { body } = await rig.request("PUT", `${URL}/a`, { repeat: "day" });
    expect(body.problems).toMatchObject([{ path: "at", message: expect.stringContaining('needs "at"') }]);
  });

  it("sets many at once, all or none, and lists them by key", async () => {
    const rig = await keyedRig();
    const many = Array.from({ length: 1000 }, (_, index) => ({ key: `user-${String(index).padStart(3, "0")}` }));
    const refusals = [
      [many.with(7, { key: "x", timezone: "Tokio" }), "[7].timezone"],
      [{ schedules: many.with(9, many[0]) }, "schedules[9].key"],
      [[{ key: ".." }], "[0].key"],
      [[{ key: "x", dat: {} }], "[0].dat"],
      [[{ key: "x", except: { calendar: "none" } }], "[0].except.calendar"],
      [[...many, { key: "more" }], ""],
    ];
    for (const [body, path] of refusals)
      expect((await rig.request("PUT", URL, body)).body.problems).toMatchObject([{ path }]);
    expect((await rig.get(URL)).data).toEqual([]);
    expect((await rig.succeed("PUT", URL, many)).data).toHaveLength(1000);
    const first = await rig.get(`${URL}?search=user-01&limit=6`);
    const rest = await rig.get(`${URL}?search=user-01&cursor=${first.next_cursor}`);
    expect([...first.data, ...rest.data].map(({ key }) => key)).toEqual(many.slice(10, 20).map(({ key }) => key));
    await rig.skipTo(at("09:00"));
    expect(await rig.started()).toEqual(many.map(({ key }) => `${key} ${at("09:00")}`));
  });

  it("changes nothing for what is already there, keeps a due tick for new data, and plans a new time from now", async () => {
    const rig = await keyedRig({ ...DAILY, jitter: "50m" });
    const first = await rig.set("a", { at: "09:00", data: { n: 1, m: 2 } });
    await rig.set("b");
    await rig.skipTo(at("09:00:00.001"));
    expect(await rig.set("a", { data: { m: 2, n: 1 }, at: "09:00" })).toEqual(first);
    expect((await rig.set("a", { data: { n: 3 } })).next_occurrence).toBe(at("09:00"));
    expect((await rig.set("b", { at: "08:00" })).next_occurrence).toBe("2027-05-04T08:00:00.000Z");
    await rig.skipTo(at("09:50"));
    await rig.runFor("1s");
    expect(await rig.log("b")).toEqual([[at("09:00"), "missed"]]);
    expect((await rig.get(`${URL}/a`)).last_tick.at).toBe(at("09:00"));
  });

  it("spreads keys over the jitter", async () => {
    const rig = await keyedRig({ ...DAILY, at: "08:01", jitter: "20s" });
    await rig.succeed(
      "PUT",
      URL,
      [..."abcdefgh"].map((key) => ({ key })),
    );
    await rig.runTo(at("08:01:20"));
    expect(new Set((await rig.runs()).map((run) => run.accepted_at)).size).toBe(8);
  });

  it("judges overlap and missed ticks for each key apart", async () => {
    const rig = await keyedRig({ keyed: true, repeat: "hour" }, [{ ...pause("{{ trigger.data.wait }}") }]);
    await rig.set("slow", { data: { wait: "90m" } });
    await rig.set("quick", { data: { wait: "1s" }, missed: "latest" });
    await rig.skipTo(at("09:00"));
    await rig.skipTo(at("10:00"));
    await rig.restartAt(at("12:30"));
    expect(await rig.log("slow")).toEqual([
      [at("09:00"), "started"],
      [at("10:00"), "overlap"],
      [at("11:00"), "missed"],
    ]);
    expect(await rig.log("quick")).toEqual([
      [at("09:00"), "started"],
      [at("10:00"), "started"],
      [at("11:00"), "missed"],
      [at("12:00"), "caught_up"],
    ]);
    const { data } = await rig.get("/v1/events?type=belfry.tick.skipped");
    expect(data.map((event) => event.data.key).sort()).toEqual(["quick", "slow", "slow"]);
    const all = await rig.ticks();
    const first = await rig.get("/v1/automations/job/ticks?limit=2");
    const rest = await rig.get(`/v1/automations/job/ticks?cursor=${first.next_cursor}`);
    expect([...first.data, ...rest.data].reverse()).toEqual(all);
  });

  it("leaves the ticks from before it was keyed out of a key's log", async () => {
    const rig = await keyedRig({ repeat: "hour" });
    await rig.skipTo(at("09:00"));
    expect((await rig.request("GET", "/v1/automations/job/ticks?key=a")).body.problems).toMatchObject([
      { path: "key" },
    ]);
    await rig.publish(scheduled({ keyed: true, repeat: "hour" }, [NOTE]));
    await rig.skipTo(at("09:30"));
    await rig.set("a");
    await rig.skipTo(at("10:00"));
    expect(await rig.ticks()).toHaveLength(2);
    expect(await rig.log("a")).toEqual([[at("10:00"), "started"]]);
  });

  it("keeps a key's pause through a change, and collects no work in any pause", async () => {
    const rig = await keyedRig({ keyed: true, repeat: "hour", missed: "latest" });
    await rig.succeed("PUT", URL, [{ key: "a" }, { key: "b" }]);
    await rig.post(`${URL}/a/pause`);
    expect(await rig.set("a", { minute: 5 })).toMatchObject({ state: "paused", next_occurrence: null });
    await rig.skipTo(at("09:00"));
    await rig.skipTo(at("09:10"));
    await rig.post("/v1/automations/job/pause");
    expect((await rig.post(`${URL}/a/resume`)).next_occurrence).toBeNull();
    await rig.skipTo(at("11:00:10"));
    await rig.post("/v1/automations/job/resume");
    expect([await rig.next("a"), await rig.next("b")]).toEqual([at("11:05"), at("12:00")]);
    await rig.skipTo(at("11:05"));
    expect(await rig.started()).toEqual([`a ${at("11:05")}`, `b ${at("09:00")}`]);
    expect(await rig.log("a")).toEqual([
      [at("08:00:30"), "paused"],
      [at("09:10"), "paused"],
      [at("11:05"), "started"],
    ]);
  });

  it("takes in new defaults before the next tick, however many there are to reach", async () => {
    const rig = await keyedRig(DAILY, [NOTE]);
    const keys = Array.from({ length: 600 }, (_, index) => `k${index}`);
    await rig.succeed("PUT", URL, [...keys.map((key) => ({ key })), { key: "own", at: "09:00" }]);
    await rig.publish(scheduled({ ...DAILY, at: "08:01" }));
    expect([await rig.next("k599"), await rig.next("own")]).toEqual([at("08:01"), at("09:00")]);
    await rig.skipTo(at("08:01"));
    await rig.skipTo(at("09:00"));
    expect(await rig.started()).toEqual([...keys.map((key) => `${key} ${at("08:01")}`), `own ${at("09:00")}`].sort());
  });

  it("passes over a field that a new default pattern does not use, and says so if a key no longer fits", async () => {
    const rig = await keyedRig({ ...DAILY, starts_at: at("00:00") });
    await rig.succeed("PUT", URL, [
      { key: "a", at: "10:00" },
      { key: "b", repeat: "day", every: 2, at: "10:00" },
    ]);
    await rig.publish(scheduled({ keyed: true, cron: "30 8 * * *" }));
    expect((await rig.get(URL)).data).toMatchObject([
      { next_occurrence: at("08:30") },
      { next_occurrence: null, problems: [{ severity: "error", path: "starts_at" }] },
    ]);
    expect(rig.warnings).toMatchObject([{ key: "b" }]);
    await rig.publish(scheduled({ ...DAILY, starts_at: at("00:00") }));
    await rig.skipTo(at("10:00"));
    expect(await rig.started()).toEqual([`a ${at("10:00")}`, `b ${at("10:00")}`]);
  });

  it("follows a calendar that the defaults or a key name, and keeps it from being deleted", async () => {
    const rig = await keyedRig();
    const setDays = (...dates) =>
      rig.succeed("PUT", "/v1/calendars/shut", { days: dates.map((date) => ({ date, name: "Fair" })) });
    await setDays();
    await rig.succeed("PUT", URL, [{ key: "a", except: { calendar: "shut" } }, { key: "b" }]);
    await setDays("2027-05-03", "2027-05-04");
    expect(await rig.next("a")).toBe("2027-05-05T09:00:00.000Z");
    await rig.skipTo(at("09:00"));
    await setDays("2027-05-03");
    await rig.skipTo("2027-05-04T09:00:00Z");
    expect(await rig.log("a")).toEqual([
      [at("09:00"), "day_off"],
      ["2027-05-04T09:00:00.000Z", "started"],
    ]);
    expect((await rig.request("DELETE", "/v1/calendars/shut")).body.detail).toContain(
      'the schedule "a" of "job" uses it',
    );
    await rig.succeed("DELETE", `${URL}/a`);
    await rig.succeed("DELETE", "/v1/calendars/shut");
  });

  it("does not lose a postponed tick when its day is freed afterwards", async () => {
    const rig = await startRig();
    await rig.succeed("PUT", "/v1/calendars/shut", { days: [{ date: "2027-05-03" }] });
    await rig.publish(
      scheduled({
        keyed: true,
        repeat: "week",
        weekdays: ["mon"],
        at: "09:00",
        except: { calendar: "shut", ...POSTPONE },
      }),
    );
    await rig.succeed("PUT", `${URL}/a`, {});
    await rig.skipTo(at("12:00"));
    await rig.succeed("PUT", "/v1/calendars/shut", { days: [] });
    await rig.skipTo("2027-05-04T09:00:00Z");
    expect((await rig.runs()).map((run) => run.trigger.scheduled_at)).toEqual(["2027-05-04T09:00:00.000Z"]);
  });

  it("is planned again under new zone data", async () => {
    const rig = await keyedRig();
    await rig.set("a");
    await rig.sql.run(`UPDATE automations SET keyed = replace(keyed, '"rules":"', '"rules":"old')`);
    const [planned, wrong] = [Date.parse(at("09:00")), Date.parse(at("10:00"))];
    await rig.sql.run(`UPDATE schedules SET due_at = ${wrong}, plan = replace(plan, '${planned}', '${wrong}')`);
    await rig.restartAt(at("08:59:59"));
    await rig.runFor("1s");
    expect(await rig.started()).toEqual([`a ${at("09:00")}`]);
  });

  it("comes back from a clock that was ahead, and runs nothing twice", async () => {
    const rig = await keyedRig({ keyed: true, repeat: "hour" });
    await rig.set("a");
    await rig.skipTo(at("10:00"));
    await rig.set("b");
    await rig.runFor("1s");
    await rig.restartAt(at("08:30"));
    for (const time of ["09:00", "10:00", "11:00"]) await rig.skipTo(at(time));
    expect(await rig.started()).toEqual(
      [..."ab"].flatMap((key) => ["09:00", "10:00", "11:00"].map((time) => `${key} ${at(time)}`)),
    );
  });

  it("logs no tick to come as missed, after a pause that began while the clock was ahead", async () => {
    const rig = await keyedRig({ keyed: true, repeat: "hour" });
    await rig.set("a");
    // The scheduler must not come by before the pause.
    rig.clock.setTo(Date.parse(at("20:00")));
    await rig.engine.lifecycle.setState(1, "job", "paused");
    await rig.restartAt(at("09:30"));
    await rig.post("/v1/automations/job/resume");
    await rig.runFor("2s");
    const { data } = await rig.get("/v1/automations/job/ticks?key=a");
    expect(data.filter(({ outcome, until }) => outcome === "missed" && until > rig.now)).toEqual([]);
    await rig.skipTo(at("10:00"));
    expect(await rig.started()).toEqual([`a ${at("10:00")}`]);
  });

  it("rests while the live trigger is not keyed, and goes with its automation", async () => {
    const rig = await keyedRig(DAILY, [NOTE], { retention: "1h" });
    await rig.succeed("PUT", URL, [{ key: "a" }, { key: "b" }]);
    await rig.post(`${URL}/b/pause`);
    await rig.publish({ ...scheduled(DAILY), trigger: { type: "manual" } });
    expect((await rig.request("PUT", `${URL}/c`, {})).body.code).toBe("not_keyed");
    await rig.skipTo(at("09:00:01"));
    await rig.publish(scheduled(DAILY));
    expect([await rig.runs(), await rig.next("a")]).toEqual([[], "2027-05-04T09:00:00.000Z"]);
    await rig.succeed("DELETE", "/v1/automations/job");
    await rig.skipTo(at("12:00"));
    for (const table of ["schedules", "ticks", "automations"])
      expect(await rig.sql.rows(`SELECT 1 FROM ${table}`), table).toEqual([]);
  });

  it("lets a sender set and delete, and shows no credential in the data", async () => {
    const rig = await keyedRig({ ...DAILY, at: "08:01" }, [
      { ...CALL, json: { token: "{{ trigger.data.access_token }}" } },
    ]);
    const sender = await addKey(rig, "sender");
    const statusOf = async (method, path, body) => (await sender.request(method, URL + path, body)).status;
    expect(await statusOf("PUT", "/a", { data: { access_token: "0123456789abcdef" } })).toBe(200);
    expect([await statusOf("GET", ""), await statusOf("GET", "/a"), await statusOf("POST", "/a/pause")]).toEqual([
      403, 403, 403,
    ]);
    expect((await rig.succeed("PUT", `${URL}/a?keep_data=true`, { grace: "5m" })).data).toEqual({
      access_token: "***",
    });
    expect((await sender.succeed("PUT", `${URL}/a?keep_data=true`, {})).data).toBeNull();
    await rig.skipTo(at("08:01"));
    expect(JSON.stringify(rig.sent[0].input)).toContain("0123456789abcdef");
    expect([await statusOf("DELETE", "/a"), await statusOf("DELETE", "/a")]).toEqual([204, 404]);
  });

  it("ends a step's default retries before the key's next occurrence", async () => {
    const rig = await keyedRig({ keyed: true, repeat: "interval", every: "3m" }, [CALL]);
    rig.onSend = (attempt) => attempt.answer(503);
    await rig.set("a");
    await rig.runTo(at("08:06:01"));
    expect(await rig.log("a")).toEqual([
      [at("08:03"), "started"],
      [at("08:06"), "started"],
    ]);
  });
});
