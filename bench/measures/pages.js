import { chromium } from "playwright-core";
import { findChromium } from "../../scripts/setup/browser.js";
import { count, quantile } from "../report.js";
import { Site } from "../site.js";
import { sendEvents, untilDelivered } from "../workloads.js";

const LOADS = 3;
const KEY_IN_A_LIST = ["tbody", "order-\\d|orders-\\d"];
const AUTOMATIONS_PER_PUBLISH = 100;

/** Each page's address, an element, and a pattern that its text matches only once the data is there. */
const pagesOf = ({ runId, eventId }) => ({
  Automations: ["/automations", "tbody", "Orders \\d"],
  Runs: ["/runs", ...KEY_IN_A_LIST],
  "failed Runs": ["/runs?status=failed", ...KEY_IN_A_LIST],
  "a search of Runs": ["/runs?search=ORDER-", ...KEY_IN_A_LIST],
  "a run": [`/runs/${runId}`, "main", "Trigger data"],
  Events: ["/events", ...KEY_IN_A_LIST],
  "an event": [`/events/${eventId}`, "main", "What it did"],
  "the Editor": ["/automations/orders-0", "main", "Refused"],
  "its Runs": ["/automations/orders-0/runs", ...KEY_IN_A_LIST],
  "its Metrics": ["/automations/orders-0/metrics", "main", "Succeeded"],
  "its Versions": ["/automations/orders-0/versions", "main", "Live"],
  "the Audit log": ["/settings/audit", "tbody", "\\d"],
});

const orders = (index) => ({
  name: `orders-${index}`,
  title: `Orders ${index}`,
  trigger: { type: "event", event: `placed.${index}` },
  steps: [
    {
      id: "check",
      type: "branch",
      cases: [
        { when: "trigger.data.turn == 0", next: "refuse" },
        { when: "trigger.data.turn < 5", next: "end" },
      ],
    },
    { id: "pause", type: "delay", for: "7d", next: "end" },
    { id: "refuse", type: "fail", message: "Refused." },
  ],
});

/** From the request for a page until Chromium shows its data, in a nearly empty workspace and in a full one. */
export async function pages({ sink, note, rounds, size }) {
  const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu"] });
  try {
    const workspaces = new Map();
    for (const [runCount, automationCount] of [
      [2, 1],
      [size(100_000), size(1000)],
    ]) {
      const site = await Site.start(sink);
      const ids = await fill(site, runCount, automationCount);
      const row = `Pages with ${count(runCount)} runs of ${count(automationCount)}`;
      workspaces.set(row, { page: await signIn(browser, site), addresses: pagesOf(ids) });
    }
    const [against] = workspaces.keys();
    for (const _ of rounds) {
      // The two times of one page are taken back to back, since a machine's speed drifts.
      for (const name of Object.keys(pagesOf({}))) {
        for (const [row, { page, addresses }] of workspaces) {
          const [path, ...shown] = addresses[name];
          note(row, { [`ms for ${name}`]: await medianLoadMs(page, path, shown) }, against);
          // A page that stays open would go on asking its server.
          await page.goto("about:blank");
        }
      }
    }
  } finally {
    await browser.close();
  }
}

/** Half of the runs are the first automation's. A tenth have failed, and half wait. */
async function fill(site, runCount, automationCount) {
  const all = Array.from({ length: automationCount }, (_, index) => orders(index));
  while (all.length > 0) await site.publish(...all.splice(0, AUTOMATIONS_PER_PUBLISH));
  await sendEvents(site, runCount, (index) => ({
    type: `placed.${index % 2 === 0 ? 0 : (index >> 1) % automationCount}`,
    key: `order-${index}`,
    data: { turn: index % 10 },
  }));
  // This type has the most events by far, so its backlog ends last.
  await untilDelivered(site, "placed.0");
  const [[run], [event]] = [await site.get("/v1/runs?limit=1"), await site.get("/v1/events?limit=1")].map(
    ({ data }) => data,
  );
  return { runId: run.id, eventId: event.id };
}

async function signIn(browser, site) {
  const context = await browser.newContext({ baseURL: site.url, viewport: { width: 1360, height: 860 } });
  const { url } = await site.ask("/v1/invitations", { email: "ada@example.com", role: "admin" });
  const data = { token: new URL(url).hash.slice(1), name: "Ada", password: "a password for the benchmark" };
  await context.request.post("/v1/links/invite", { headers: { origin: site.url }, data, failOnStatusCode: true });
  return context.newPage();
}

/** The first load fills the browser's cache, and is left out. */
async function medianLoadMs(page, path, shown) {
  const times = [];
  while (times.length <= LOADS) {
    await page.goto(path, { waitUntil: "commit" });
    times.push(await (await page.waitForFunction(timeIfShown, shown)).jsonValue());
  }
  return quantile(times.slice(1), 0.5);
}

/** Runs in the page, on each frame. */
function timeIfShown([selector, pattern]) {
  const isShown = new RegExp(pattern).test(globalThis.document.querySelector(selector)?.textContent ?? "");
  return isShown && performance.now();
}
