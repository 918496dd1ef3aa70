import { DAY } from "../../../src/core/time/units.ts";
import { demand } from "./demand.ts";

const STATUSES = ["queued", "running", "waiting", "succeeded", "failed", "cancelled", "expired"];
/** A little less than the series is kept for. */
const SERIES_DAYS = 380;

/** The totals and the series count each run once, whatever retention has removed. */
export class Metrics {
  #world;
  #latestReading = 0;

  constructor(world) {
    this.#world = world;
  }

  clockJumps() {
    this.#latestReading = Math.max(this.#latestReading, this.#world.timeline.now());
  }

  async finish({ metrics }) {
    const { automations, runs } = this.#world.history;
    const from = (Math.floor(Math.max(this.#latestReading, this.#world.timeline.now()) / DAY) - SERIES_DAYS) * DAY;
    const period = { from, to: from + 2 * SERIES_DAYS * DAY };
    for (const automation of automations.values()) {
      if (automation.state === "deleted") continue;
      const own = [...runs.values()].filter((run) => run.automation === automation);
      const counts = await metrics.counts(automation.id);
      const [series] = await metrics.series(automation.id, period, period.to - from);
      const compare = (what, counted, real) =>
        demand(counted === real, () => `The ${what} of ${automation.name} is ${counted}, but the runs are ${real}.`);
      compare("series of starts", series?.started ?? 0, own.filter(({ state }) => state.acceptedAt >= from).length);
      for (const status of STATUSES) {
        const real = own.filter(({ state }) => state.status === status);
        const total = counts.reduce((sum, row) => sum + (row.status === status ? row.count : 0), 0);
        compare(`total of ${status}`, total, real.length);
        compare(
          `series of ${status}`,
          series?.[status] ?? 0,
          real.filter(({ state }) => state.finishedAt >= from).length,
        );
      }
    }
  }
}
