import { setTimeout as sleep } from "node:timers/promises";

const GIVE_UP_MS = 180_000;

/** An automation that an event of its own name starts. */
export const onEvent = (name, steps) => ({ name, trigger: { type: "event", event: name }, steps });

/** Waits until so many of an automation's runs have a status. A load that fails its runs measures nothing. */
export async function untilRuns(site, automation, status, wanted) {
  for (const giveUpAt = Date.now() + GIVE_UP_MS; Date.now() < giveUpAt; await sleep(100)) {
    const { totals } = await site.get(`/v1/automations/${automation}/metrics`);
    if (totals[status] >= wanted) return;
    if (totals.failed === 0 || status === "failed") continue;
    const [{ error }] = (await site.get(`/v1/runs?automation=${automation}&status=failed&limit=1`)).data;
    throw new Error(`A run of ${automation} failed: ${error.message}`);
  }
  throw new Error(`${automation} never had ${wanted} runs that were ${status}.`);
}

/** Steps that each take most of a step's allowance of work, and together most of a run's, given `HEAVY_DATA`. */
export const HEAVY_STEPS = Array.from({ length: 9 }, (_, index) => ({
  id: `think_${index}`,
  type: "set",
  values: { all: "{{ trigger.data.list.all(a, trigger.data.list.all(b, a + b >= 0)) }}" },
}));
export const HEAVY_DATA = { list: Array.from({ length: 300 }, (_, index) => index) };
