// Loads that are within the limits, each beside a quiet automation that must stay punctual.

import { answers, failures, hanging } from "../loads/actions.js";
import { copies, rejected, waiters } from "../loads/events.js";
import { history, questions } from "../loads/requests.js";
import { expressions, timers } from "../loads/timers.js";
import { newDatabase, queryNumber, withPostgres } from "../postgres.js";
import { Site } from "../site.js";
import { besideQuiet, reminder, throughput } from "../workloads.js";

/**
 * A load sets itself up, passes what is to be measured to `beside`, and gives its row's name. What that work gives
 * are the load's own figures.
 */
export const LOADS = { timers, hanging, waiters, rejected, answers, copies, history, failures, expressions, questions };

export async function fairness(bench, names = Object.keys(LOADS)) {
  for (const name of names) {
    const rounds = async (postgres) => {
      for (const _ of bench.rounds) await measure(bench, name, postgres);
    };
    try {
      await (bench.isOnPostgres || LOADS[name].needsPostgres ? withPostgres(rounds) : rounds());
    } catch (error) {
      // The other loads still say something.
      console.error(`The load ${name} failed:`, error);
      process.exitCode = 1;
    }
  }
}

async function measure({ sink, note, size }, name, postgres) {
  const url = postgres && (await newDatabase(postgres));
  const ask = (sql) => queryNumber(postgres, url, sql);
  try {
    const site = await Site.start(sink, ...(url ? ["--database-url", url] : []));
    await site.publish(reminder(sink, "flood"), reminder(sink, `quiet-${name}`));
    site.runsPerSecond = (await throughput([site], size(2000)))["runs/s"];
    const databaseMb = async () =>
      (url ? await ask("SELECT pg_database_size(current_database())") : site.usedBytes) / 1e6;
    let figures;
    const beside = async (work) => {
      const { lateMs, ...rest } = await besideQuiet(site, `quiet-${name}`, work);
      figures = {
        "ms late, p99 (target: under 250)": lateMs,
        "MB at most (target: under 500)": site.peakMemoryMb,
        ...rest,
      };
    };
    const row = await LOADS[name]({ site, sink, size, beside, databaseMb, ask });
    note(`${name}: ${row}`, figures);
  } finally {
    await Site.removeAll();
  }
}
