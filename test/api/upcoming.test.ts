import { expect, it } from "vitest";
import { addWorkspace } from "../support/people.ts";
import { at, CALL, manual, onEvent, pause, scheduled, startRig } from "../support/rig.ts";

const slotsOf = ({ slots }) => slots.map((slot) => [slot.at, slot.ticks, slot.wakes, slot.expiring, slot.is_burst]);

it("counts ticks, waking runs and runs that will expire, by automation and slot", async () => {
  const rig = await startRig();
  rig.onSend = () => undefined;
  await rig.publish({
    ...scheduled({ repeat: "interval", every: "1s", starts_at: at("09:00"), ends_at: at("10:00:09") }),
    name: "quick",
  });
  await rig.publish({ ...scheduled({ repeat: "hour" }), name: "paused" });
  await rig.post("/v1/automations/paused/pause");
  await rig.publish({ ...scheduled({ keyed: true, repeat: "day", at: "12:15" }), name: "keyed" });
  await rig.succeed("PUT", "/v1/automations/keyed/schedules", [{ key: "a" }, { key: "b" }, { key: "c", at: "13:00" }]);
  await rig.publish(
    onEvent({ event: "go" }, [pause("{{ trigger.data.wait }}")], { name: "slow", settings: { time_limit: "10h" } }),
  );
  const waits = [...Array(150).fill("3h"), "5h", "11h", "11h"];
  await rig.post(
    "/v1/events",
    waits.map((wait) => ({ type: "go", data: { wait } })),
  );
  await rig.publish(manual([CALL], { name: "busy" }));
  await rig.start({}, "busy");

  const { automations, ...rest } = await rig.get("/v1/upcoming");
  expect(rest).toEqual({ from: at("08:00:30"), to: "2027-05-04T08:00:30.000Z", step: "1h", is_complete: true });
  expect(automations.map((each) => [each.name, slotsOf(each)])).toEqual([
    [
      "quick",
      [
        [at("09:00"), 3600, 0, 0, true],
        [at("10:00"), 10, 0, 0, false],
      ],
    ],
    [
      "slow",
      [
        [at("11:00"), 0, 150, 0, true],
        [at("13:00"), 0, 1, 0, false],
        [at("18:00"), 0, 0, 2, false],
      ],
    ],
    [
      "keyed",
      [
        [at("12:00"), 2, 0, 0, false],
        [at("13:00"), 1, 0, 0, false],
      ],
    ],
  ]);
  expect(await rig.get("/v1/upcoming?within=4h&automation=slow")).toMatchObject({
    step: "5m",
    automations: [{ name: "slow", wakes: 150, expiring: 0 }],
  });
  expect((await rig.request("GET", "/v1/upcoming?within=40d")).status).toBe(422);
});

it("shows nothing of another workspace", async () => {
  const rig = await startRig();
  await rig.publish(scheduled({ repeat: "hour" }));
  expect((await rig.get("/v1/upcoming")).automations).toHaveLength(1);
  expect((await (await addWorkspace(rig)).get("/v1/upcoming")).automations).toEqual([]);
});
