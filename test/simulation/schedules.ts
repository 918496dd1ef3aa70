// Random schedules, windows and calendars.
import { DAY, SECOND } from "../../src/core/time/units.ts";

export const CALENDAR = "closures";
export const WEEKDAYS = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
const ZONES = ["UTC", "Europe/Berlin", "America/New_York", "Australia/Lord_Howe"];

/** A seed begins shortly before one of these, and mostly uses its zone: clock changes, and Christmas. */
export const LANDMARKS = [
  ["2027-03-14T07:00Z", "America/New_York"],
  ["2027-03-28T01:00Z", "Europe/Berlin"],
  ["2027-04-03T15:00Z", "Australia/Lord_Howe"],
  ["2027-10-02T15:30Z", "Australia/Lord_Howe"],
  ["2027-10-31T01:00Z", "Europe/Berlin"],
  ["2027-11-07T06:00Z", "America/New_York"],
  ["2027-12-24T23:00Z", "Europe/Berlin"],
].map(([at, timezone]) => ({ at: Date.parse(at), timezone }));

export const dateOf = (instant) => new Date(instant).toISOString().slice(0, 10);

export function randomSchedule(dice, world) {
  const { repeat, periodMs } = world.pace;
  const at = dice.pick(["02:30", "02:15", "01:30", "00:00", "09:00", "23:59"]);
  const timing = {
    minute: {},
    hour: { minute: dice.pick([0, 15, 30]) },
    day: { at },
    week: { at, weekdays: dice.pick([["sun"], ["sun"], ["sat"], ["fri", "sun"]]) },
    month: { at, day: dice.pick([1, 28, 31, "last"]) },
  }[repeat];
  const periodsAhead = (low, high) => new Date(world.timeline.now() + dice.between(low * periodMs, high * periodMs));
  const except = dice.chance(0.5) && { ...randomExceptions(dice, world), ...dice.maybe(0.5, POSTPONE) };
  // After a calendar edit the oracle cannot say which postponed occurrence is next, and jitter depends on that.
  const mayJitter = !(except.calendar && except.then);
  const isInterval = !except.then && dice.chance(0.25);
  const skipsPeriods = !isInterval && ["day", "week"].includes(repeat) && dice.chance(0.3);
  return {
    ...(isInterval
      ? { repeat: "interval", every: `${dice.between(0.6 * periodMs, 1.5 * periodMs)}ms` }
      : { repeat, ...timing }),
    ...(skipsPeriods && { every: 2 }),
    timezone: randomZone(dice, world),
    missed: dice.pick(["skip", "latest"]),
    overlap: dice.pick(["skip", "allow"]),
    grace: `${dice.pick([5, 60]) * SECOND}ms`,
    ...dice.maybe(skipsPeriods ? 1 : 0.15, { starts_at: periodsAhead(-1, 2).toISOString() }),
    ...dice.maybe(0.15, { ends_at: periodsAhead(3, 8).toISOString() }),
    ...dice.maybe(mayJitter ? 0.25 : 0, { jitter: `${dice.between(SECOND, 2 * periodMs)}ms` }),
    ...dice.maybe(0.4, { dst: { skipped: dice.pick(["skip", "shift"]), repeated: dice.pick(["twice", "once"]) } }),
    ...(except && { except }),
  };
}

/** The oracle for keys knows one occurrence for each day, so none is postponed over a calendar that can change. */
export function randomDefaults(dice, world) {
  const defaults = randomSchedule(dice, world);
  if (defaults.except?.calendar) defaults.except = { ...defaults.except, ...SKIP };
  return { keyed: true, ...defaults };
}

export function randomOwnFields(dice, world) {
  return {
    ...dice.maybe(0.4, { timezone: randomZone(dice, world) }),
    ...dice.maybe(0.3, { missed: dice.pick(["skip", "latest"]) }),
    ...dice.maybe(0.1, { except: { calendar: CALENDAR } }),
  };
}

// biome-ignore lint/suspicious/noThenProperty: The file format names the field, and it is never a function.
const [SKIP, POSTPONE] = [{ then: "skip" }, { then: "postpone" }];

export function randomWindow(dice, world) {
  const [from, to] = dice.pick([
    ["09:00", "17:00"],
    ["22:00", "02:30"],
    ["02:00", "03:00"],
    ["01:30", "24:00"],
  ]);
  return {
    timezone: randomZone(dice, world),
    from,
    to,
    ...dice.maybe(0.2, { weekdays: ["mon", "wed", "sun"] }),
    ...dice.maybe(0.4, { except: randomExceptions(dice, world) }),
    ...dice.maybe(0.3, { move: "earlier" }),
  };
}

/** Rows of days around the present, and around the next occurrences of a schedule that is not daily. */
export function randomDates(dice, { timeline, pace }) {
  const dates = new Set();
  for (let rows = dice.between(0, 3); rows > 0; rows--) {
    const first = timeline.now() + dice.between(-2 * DAY, dice.pick([DAY, 2 * Math.max(DAY, pace.periodMs)]));
    for (let day = dice.between(0, 3); day >= 0; day--) dates.add(dateOf(first + day * DAY));
  }
  return [...dates].sort();
}

function randomZone(dice, { landmark }) {
  return dice.chance(0.7) ? landmark.timezone : dice.pick(ZONES);
}

/** Every schedule and window here keeps a weekday. */
function randomExceptions(dice, world) {
  const weekdays = world.pace.repeat === "week" ? ["fri", "mon"] : ["fri", "sat"];
  return {
    ...dice.maybe(0.6, { calendar: CALENDAR }),
    ...dice.maybe(0.3, { holidays: "DE" }),
    ...dice.maybe(0.25, { weekdays }),
    ...dice.maybe(0.25, { dates: randomDates(dice, world) }),
  };
}
