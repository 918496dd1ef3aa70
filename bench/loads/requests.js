import { timed } from "../workloads.js";
import { HEAVY_DATA, HEAVY_STEPS, onEvent, untilRuns } from "./support.js";

export async function history({ site, sink, size, beside }) {
  const length = Math.min(500, size(500));
  const get = (_, index) => ({ id: `get_${index}`, type: "http", url: sink.troubleUrlOf("large") });
  await site.publish(onEvent("long", Array.from({ length }, get)));
  await site.post("/v1/events", { type: "long" }, "sender");
  await untilRuns(site, "long", "succeeded", 1);
  const [{ id }] = (await site.get("/v1/runs?automation=long")).data;
  await beside(async () => {
    const startedAt = performance.now();
    const bytes = await site.sizeOf(`/v1/runs/${id}`, "viewer");
    return { "MB in the answer": bytes / 1e6, "ms for the answer": performance.now() - startedAt };
  });
  return `a viewer reads a run with ${length} steps of 950 kB`;
}

export async function questions({ site, size, beside }) {
  const sum = Array.from({ length: 80 }, (_, index) => `trigger.data.n${index}`).join(" + ");
  const step = (_, index) => ({ id: `sum_${index}`, type: "set", values: { sum: `{{ ${sum} }}` } });
  const large = onEvent("large", Array.from({ length: Math.min(500, size(500)) }, step));
  const trigger = { type: "schedule", repeat: "custom", cron: "* * * * *", timezone: "Europe/Berlin" };
  const often = { name: "often", trigger, steps: [{ id: "pause", type: "delay", for: "90s" }] };
  const from = Date.now();
  const period = { from: new Date(from), to: new Date(from + Math.min(9999, size(9999)) * 60_000) };
  const bodies = {
    preview: { automation: onEvent("heavy", HEAVY_STEPS), data: HEAVY_DATA },
    check: { automation: large },
    forecast: { automation: often, ...period },
  };
  await beside(async () => {
    const figures = {};
    for (const [name, body] of Object.entries(bodies)) {
      const askOften = async () => {
        for (let turn = 0; turn < 3; turn++) await site.post(`/v1/${name}`, body, "viewer");
      };
      figures[`ms for a ${name}`] = (await timed(askOften)) / 3;
    }
    return figures;
  });
  return "a viewer asks for large previews, checks and forecasts";
}
