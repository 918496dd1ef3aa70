// biome-ignore-all lint/suspicious/noThenProperty: It is the field's name.
import { describe, expect, test } from "vitest";
import { at, manual, NOTE, scheduled, startRig } from "../support/rig.ts";

const may = (day, time = "09:00") => new Date(`2027-05-${String(day).padStart(2, "0")}T${time}Z`).toISOString();
const daysOf = (days) => ({ days: days.map((day) => ({ date: may(day).slice(0, 10) })) });
const close = (rig, ...days) => rig.succeed("PUT", "/v1/calendars/closures", daysOf(days));
const nextOf = async (rig) => (await rig.get("/v1/automations/job")).next_occurrence;
const DAILY = { repeat: "day", at: "09:00", except: { calendar: "closures" } };

async function rigWith(trigger, ...closed) {
  const rig = await startRig();
  await close(rig, ...closed);
  await rig.publish(scheduled(trigger));
  return rig;
}

describe("a change to a calendar", () => {
  const postponing = (cron) => ({ cron, except: { calendar: "closures", then: "postpone" } });

  test("moves the next occurrence, and brings back no time that has passed", async () => {
    const rig = await rigWith(DAILY);
    expect((await close(rig, 3, 4)).replanned).toEqual([
      { automation: "job", before: may(3), next_occurrence: may(5) },
    ]);
    await rig.skipTo(at("09:00:30"));
    await close(rig);
    await rig.skipTo(may(4));
    expect(await rig.outcomes()).toEqual([
      [may(3), "day_off"],
      [may(4), "started"],
    ]);
  });

  test("postpones only what has not run", async () => {
    const rig = await rigWith(postponing("0 9,12,15 3 * *"));
    await rig.skipTo(may(3));
    await close(rig, 3);
    for (const time of ["12:00", "15:00"]) {
      expect(await nextOf(rig)).toBe(may(4, time));
      await rig.skipTo(may(4, time));
    }
    await close(rig, 3, 4);
    expect(await nextOf(rig)).toBe("2027-06-03T09:00:00.000Z");
    expect((await rig.ticks()).flatMap((tick) => (tick.run_id ? tick.at : []))).toEqual([
      may(3),
      may(4, "12:00"),
      may(4, "15:00"),
    ]);
  });

  test("loses no postponed time when the day that it came from is freed too late", async () => {
    const rig = await rigWith(postponing("0 9,15 3 * *"), 3, 4);
    await rig.skipTo(at("12:00"));
    await close(rig);
    for (const instant of [may(3, "15:00"), may(5)]) {
      expect(await nextOf(rig)).toBe(instant);
      await rig.skipTo(instant);
    }
    expect(await nextOf(rig)).toBe("2027-06-03T09:00:00.000Z");
  });

  test("counts for a schedule that was paused meanwhile", async () => {
    const rig = await rigWith(DAILY);
    await rig.post("/v1/automations/job/pause");
    await close(rig, 3);
    expect((await rig.post("/v1/automations/job/resume")).next_occurrence).toBe(may(4));
  });

  test("is refused if another came first", async () => {
    const rig = await startRig();
    const { etag } = await close(rig, 3);
    await close(rig, 4);
    const answer = await rig.request("PUT", "/v1/calendars/closures", daysOf([5]), { "if-match": etag });
    expect([answer.status, answer.body.code]).toEqual([412, "calendar_changed"]);
    expect((await rig.get("/v1/calendars/closures")).days).toEqual([{ date: "2027-05-04", name: "" }]);
  });
});

test("a calendar must exist to be published with, and stays while it is used", async () => {
  const rig = await rigWith(DAILY, 3);
  const mistyped = scheduled({ ...DAILY, except: { calendar: "closure" } });
  expect((await rig.request("POST", "/v1/publish", { automations: [mistyped] })).body.problems).toMatchObject([
    { code: "unknown_calendar", message: 'There is no calendar "closure". Did you mean "closures"?' },
  ]);
  expect((await rig.post("/v1/next", { automation: scheduled(DAILY) })).occurrences[0].at).toBe(may(4));
  const refused = await rig.request("DELETE", "/v1/calendars/closures");
  expect([refused.status, refused.body.code]).toEqual([409, "calendar_in_use"]);
  await rig.publish(manual([NOTE]));
  await rig.succeed("DELETE", "/v1/calendars/closures");
  expect((await rig.get("/v1/calendars")).data).toEqual([]);
});

test("public holidays hold over a restart", async () => {
  const rig = await rigWith({
    repeat: "week",
    weekdays: ["thu"],
    at: "09:00",
    except: { holidays: "DE", then: "postpone" },
  });
  await rig.restartAt(may(7));
  await expect
    .poll(() => rig.outcomes())
    .toEqual([
      [may(6), "day_off"],
      [may(7), "started"],
    ]);
});

test("jitter delays the start as forecast, and a tick ages from there", async () => {
  const trigger = { repeat: "hour", jitter: "50m" };
  const rig = await rigWith(trigger);
  const { ticks } = await rig.post("/v1/forecast", { automation: scheduled(trigger), from: rig.now, to: at("11:00") });
  const [first, second] = ticks.map(({ starts_at }) => Date.parse(starts_at));
  expect(first - Date.parse(at("09:00"))).toBeGreaterThan(120_000);
  await rig.skipTo(new Date(first - 1).toISOString());
  expect(await rig.runs()).toEqual([]);
  await rig.runFor("1ms");
  expect(await rig.runs()).toMatchObject([{ accepted_at: ticks[0].starts_at, trigger: { scheduled_at: at("09:00") } }]);
  await rig.restartAt(new Date(second + 30_000).toISOString());
  expect(await rig.outcomes()).toEqual([
    [at("09:00"), "started"],
    [at("10:00"), "started"],
  ]);
});

describe("a delay with a window", () => {
  async function waiting(more = {}, ...closed) {
    const rig = await startRig();
    await close(rig, ...closed);
    const window = {
      timezone: "{{ trigger.data.zone }}",
      from: "09:00",
      to: "17:00",
      except: { calendar: "closures" },
    };
    await rig.publish(
      manual([
        { id: "pause", type: "delay", window, ...more },
        { ...NOTE, next: "end" },
        { ...NOTE, id: "late" },
      ]),
    );
    const { id } = await rig.start({ data: { zone: "UTC" } });
    const path = async () => (await rig.run(id)).steps.map((step) => `${step.id} ${step.started_at}`).slice(1);
    return { rig, id, path };
  }

  test("keeps its wake time after an outage, and waits for the next opening", async () => {
    const { rig, id, path } = await waiting();
    await rig.restartAt(at("20:00"));
    expect(await rig.run(id)).toMatchObject({
      status: "waiting",
      wake_at: may(4),
      steps: [{ wake_at: may(3), held_until: may(4) }],
    });
    await rig.restartAt(may(4, "09:30"));
    expect(await path()).toEqual([`note ${may(4, "09:30")}`]);
    expect((await rig.run(id)).steps[0].output).toEqual({ wake_at: may(3) });
  });

  test.each([
    [{ on_past: "late" }, [`late ${at("20:00")}`]],
    [{}, []],
  ])("gives up when the next opening is too late: %j", async (more, steps) => {
    const { rig, id, path } = await waiting({ not_after: may(4, "08:00"), ...more });
    await rig.restartAt(at("20:00"));
    expect([(await rig.run(id)).status, await path()]).toEqual(["succeeded", steps]);
  });

  test("is held by a day that was closed meanwhile, and not hurried by one that was freed", async () => {
    const { rig, id, path } = await waiting({}, 3);
    await close(rig, 4);
    expect((await rig.run(id)).wake_at).toBe(may(4));
    await rig.skipTo(may(4));
    await rig.skipTo(may(5));
    expect(await path()).toEqual([`note ${may(5)}`]);
  });

  test("is overruled by an operator", async () => {
    const { rig, id, path } = await waiting();
    await rig.restartAt(at("20:00"));
    await rig.post(`/v1/runs/${id}/wake`);
    expect(await path()).toEqual([`note ${at("20:00")}`]);
  });
});
