// Work on a list: a parent fetches it page by page, and starts the usual reminder for each item.
import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { count } from "../report.js";
import { besideQuiet, dataFor, throughput, warmSite } from "../workloads.js";

const PER_PAGE = 500;

function parent(host) {
  const pages = { items: "response.body.data", while: "response.body.more", query: { page: "{{ page }}" } };
  const steps = [
    { id: "fetch", type: "http", url: `http://${host}/`, query: { total: "{{ trigger.data.total }}" }, pages },
    { id: "fan", type: "call", automation: "flood", each: "{{ steps.fetch.items }}", key: "{{ item.id }}" },
    { id: "sum", type: "log", message: "{{ steps.fan.succeeded }}" },
  ];
  return { name: "parent", trigger: { type: "manual" }, steps };
}

function answerWithPage(request, response) {
  const query = new URL(request.url, "http://api").searchParams;
  const left = query.get("total") - PER_PAGE * query.get("page");
  const data = Array.from({ length: Math.min(PER_PAGE, left) }, () => dataFor(Date.now() - 1000));
  response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ data, more: left > PER_PAGE }));
}

/** From the parent's start to its end. */
async function runParent(site, total) {
  await site.post("/v1/automations/parent/runs", { data: { total } });
  await site.sink.arrivals("flood", total);
  for (;;) {
    const [run] = (await site.get("/v1/runs?automation=parent&limit=1")).data;
    if (run.status === "succeeded") return (Date.parse(run.finished_at) - Date.parse(run.accepted_at)) / 1000;
    if (run.finished_at !== null) throw new Error(`The parent has ended as ${run.status}: ${run.error?.message}`);
    await sleep(20);
  }
}

export async function lists({ sink, note, rounds, size }) {
  const api = createServer(answerWithPage);
  await once(api.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${api.address().port}`;
  const [small, large] = [size(10_000), size(100_000)];
  try {
    for (const _ of rounds) {
      const site = await warmSite(sink, "--allow-host", host);
      await site.publish(parent(host));
      note("direct starts", await throughput([site], size(20_000)));
      for (const total of [small, large]) {
        const { lateMs, seconds } = await besideQuiet(site, "steady", async () => ({
          seconds: await runParent(site, total),
        }));
        const late = { "ms late beside them, p99 (target: under 100)": lateMs };
        note(
          `${count(total)} children`,
          { "runs/s": total / seconds, ...late, "MB at the peak": site.peakMemoryMb },
          "direct starts",
        );
        note(`time for ${count(total)} children`, { seconds }, `time for ${count(small)} children`);
      }
      await site.remove();
    }
  } finally {
    api.close();
  }
}
