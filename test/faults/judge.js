// Holds what the callers were told against what the sink received and what the database has in the end.
import { judgeContention } from "./contention.js";

const MINUTE_MS = 60_000;
const LONGEST_TAKEOVER_MS = 15_000;

const seconds = (ms) => `${(ms / 1000).toFixed(1)} s`;
const longest = (all, key) => seconds(all.reduce((most, each) => Math.max(most, each[key]), 0));

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.get(keyOf(item))?.push(item) ?? groups.set(keyOf(item), [item]);
  return groups;
}

/** Gives figures to print, and checks as the lists of cases that break them. */
export async function judge({ database, cluster, sink, load, faults }) {
  const stored = (await readRuns(database)).map((run) => ({ ...run, path: pathOf(run) }));
  const runsAt = groupBy(stored, ({ path }) => path);
  const ticks = await database.query(
    // The log also has the pause with which the fault run ends, and that is no tick.
    `SELECT name, at::float8, until::float8, run_id FROM ticks JOIN automations ON id = automation_id
     WHERE outcome <> 'paused' ORDER BY name, at`,
  );
  const started = ticks.filter(({ run_id }) => run_id !== null);
  const promised = [
    ...load.runs.map((run) => ({ ...run, path: `/job/${run.n}`, notBefore: Math.max(run.notBefore, run.wakeAt) })),
    ...load.orders.map((order) => ({ ...order, path: `/order/${order.key}` })),
    ...started.map(({ name, at, run_id }) => ({ id: run_id, path: tickPath(name, at), notBefore: at })),
  ];
  const runOf = ({ path }) => runsAt.get(path)?.[0];
  const isKept = (each) =>
    runOf(each)?.status === "succeeded" && runOf(each).id === (each.id ?? runOf(each).id) && sink.to(each.path)[0];
  const doubled = [...runsAt].filter(([, runs]) => runs.length > 1).map(([path]) => path);
  const repeated = [...sink.deliveries].filter(([, all]) => all.length > 1);
  const takeovers = stored.flatMap((run) => takeoversOf(run, faults));
  const clear = takeovers.filter(({ ms, netMs }) => ms === netMs);
  const outages = faults.filter(({ isOutage }) => isOutage).map(({ from, to }) => ({ ms: to - from }));
  const kinds = [...groupBy(faults, ({ name }) => name)].map(([name, all]) => `${name} ${all.length}`);

  return {
    figures: [
      ["Faults", `${faults.length} (${kinds.join(", ")})`],
      ["Longest absence of the database", longest(outages, "ms")],
      ["Runs acknowledged", load.runs.length],
      ["Keyed events acknowledged", `${2 * load.orders.length}, for ${load.orders.length} more runs`],
      ["Events acknowledged for contended keys", load.contended.length],
      ["Requests repeated by callers", cluster.retries],
      ["Ticks", `${started.length} started, ${ticks.length - started.length} entries for missed ones`],
      ["Actions delivered more than once", repeated.length],
      ["Interrupted attempts taken over", takeovers.length],
      [`Longest takeover with the database there (${clear.length})`, longest(clear, "ms")],
      ["Longest takeover, less the database's absence", longest(takeovers, "netMs")],
      ["Longest takeover, with the database's absence", longest(takeovers, "ms")],
    ],
    checks: [
      ["Acknowledged runs, events or ticks lost", promised.filter((each) => !isKept(each))],
      ["Runs doubled", doubled.filter((path) => !path.startsWith("/tick"))],
      ["Ticks doubled", doubled.filter((path) => path.startsWith("/tick"))],
      ["Ticks missing from the log", ticks.filter((tick, index) => followsGap(tick, ticks[index - 1]))],
      ["Actions sent early", promised.filter(({ path, notBefore }) => sink.to(path)[0]?.at < notBefore)],
      ["Wake times moved", promised.filter((each) => each.wakeAt && each.wakeAt !== runOf(each)?.wake_at)],
      [
        "Deliveries with another key or body than the first",
        repeated.filter(([, [first, ...rest]]) =>
          rest.some(({ key, body }) => key !== first.key || body !== first.body),
        ),
      ],
      [
        "Deliveries that the history does not show",
        [...sink.deliveries].filter(([path, all]) => all.length > (runOf({ path })?.attempts?.length ?? 0)),
      ],
      [
        `Takeovers beyond ${seconds(LONGEST_TAKEOVER_MS)}`,
        takeovers.filter(({ netMs }) => netMs > LONGEST_TAKEOVER_MS),
      ],
      ...(await judgeContention(database, load.contended)),
      ["Unexpected lines in the nodes' logs", cluster.surprises],
    ],
  };
}

function readRuns(database) {
  const ofStep = (id, field) =>
    `(SELECT record::json -> '${field}' FROM run_steps WHERE run_id = runs.id AND record::json ->> 'id' = '${id}')`;
  return database.query(`
    SELECT id, automation, key, status, trigger::json, ${ofStep("pause", "wakeAt")} AS wake_at,
      ${ofStep("call", "attempts")} AS attempts FROM runs WHERE coalesce(key, '') NOT LIKE 'slot-%'`);
}

function pathOf({ automation, key, trigger }) {
  if (automation === "job") return `/job/${trigger.data.n}`;
  return automation === "order" ? `/order/${key}` : tickPath(automation, trigger.scheduledAt);
}

function tickPath(name, at) {
  return `/${name}/${new Date(at).toISOString()}`;
}

function followsGap(tick, previous) {
  return previous?.name === tick.name && tick.at !== (previous.until ?? previous.at) + MINUTE_MS;
}

/**
 * From the first fault of a node during an interrupted attempt, before which its holder cannot have died, to the
 * next attempt. Without such a fault, from the attempt's start. `netMs` leaves out when the database was away.
 */
function takeoversOf({ id, attempts }, faults) {
  return (attempts ?? []).flatMap(({ status, startedAt }, index) => {
    if (status !== "interrupted") return [];
    const to = attempts[index + 1].startedAt;
    const from =
      faults.find((fault) => !fault.isOutage && fault.from >= startedAt && fault.from < to)?.from ?? startedAt;
    const awayMs = faults
      .filter(({ isOutage }) => isOutage)
      .reduce((sum, outage) => sum + Math.max(0, Math.min(to, outage.to) - Math.max(from, outage.from)), 0);
    return { id, ms: to - from, netMs: to - from - awayMs };
  });
}
