import { SECOND } from "../../src/core/time/units.ts";

export const WEEKDAYS = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
const ZONES = ["UTC", "Europe/Berlin", "Europe/Berlin", "America/New_York", "Australia/Lord_Howe"];

/** Seeds begin shortly before these: the zones' clock changes, and holidays. */
export const LANDMARKS = [
  "2027-03-14T07:00Z",
  "2027-03-28T01:00Z",
  "2027-04-03T15:00Z",
  "2027-10-02T15:30Z",
  "2027-10-31T01:00Z",
  "2027-11-07T06:00Z",
  "2027-12-24T23:00Z",
].map(Date.parse);

export function randomSchedule(dice, { pace: { repeat } }) {
  const at = dice.pick(["02:30", "02:15", "01:30", "00:00", "09:00", "23:59"]);
  const timing = {
    minute: {},
    hour: { minute: dice.pick([0, 15, 30]) },
    day: { at },
    week: { at, weekdays: dice.pick([["sun"], ["sun"], ["sat"], ["fri", "sun"]]) },
    month: { at, day: dice.pick([1, 28, 31, "last"]) },
  }[repeat];
  return {
    repeat,
    ...timing,
    timezone: dice.pick(ZONES),
    missed: dice.pick(["skip", "latest"]),
    overlap: dice.pick(["skip", "allow"]),
    grace: `${dice.pick([5, 60]) * SECOND}ms`,
  };
}
