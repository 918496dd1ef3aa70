import type { Engine } from "../engine/engine.ts";
import { FIRST_WORKSPACE_ID, type Reads } from "../store/store.ts";

const ORDER = { order: "A-1001", customer: "Ada", total: 240 };

const FOLLOW_UP = {
  name: "demo-follow-up",
  title: "Follow up on an order",
  trigger: { type: "manual", sample: ORDER },
  steps: [
    { id: "pause", type: "delay", for: "3s" },
    { id: "size", type: "branch", cases: [{ when: "trigger.data.total >= 100", next: "call" }] },
    {
      id: "thank",
      type: "log",
      message: "Thank {{ trigger.data.customer }} for order {{ trigger.data.order }}.",
      next: "end",
    },
    { id: "call", type: "log", message: "Call {{ trigger.data.customer }} about order {{ trigger.data.order }}." },
  ],
};

const DEMO_AUTOMATIONS = [
  FOLLOW_UP,
  {
    name: "demo-slow-report",
    title: "A report that outlasts its schedule",
    description: "Each run takes 90 seconds, so every second tick is skipped. The tick log says why.",
    trigger: { type: "schedule", repeat: "minute", timezone: "UTC" },
    steps: [
      { id: "collect", type: "delay", for: "90s" },
      {
        id: "report",
        type: "log",
        message: "The report for {{ format_time(trigger.scheduled_at, 'UTC', 'HH:mm') }} is ready.",
      },
    ],
  },
  {
    name: "demo-weekday-reminder",
    title: "A reminder on weekday mornings",
    trigger: { type: "schedule", repeat: "weekday", at: "09:00", timezone: "Europe/Berlin", missed: "latest" },
    steps: [
      {
        id: "remind",
        type: "log",
        message: "It is {{ format_time(trigger.scheduled_at, 'Europe/Berlin', 'EEEE') }}. Time for the stand-up.",
      },
    ],
  },
];

/** Publishes automations that call nothing outside, and starts a run. What a user has made of them since stays. */
export async function publishDemo(engine: Engine, { automations }: Reads): Promise<string[]> {
  const absent: unknown[] = [];
  for (const definition of DEMO_AUTOMATIONS) {
    if (!(await automations.find(FIRST_WORKSPACE_ID, definition.name))) absent.push(definition);
  }
  await engine.publisher.publishAll(
    FIRST_WORKSPACE_ID,
    absent.map((value) => ({ value })),
  );
  const followUp = await automations.find(FIRST_WORKSPACE_ID, FOLLOW_UP.name);
  if (followUp?.state === "active")
    await engine.runs.start(FIRST_WORKSPACE_ID, FOLLOW_UP.name, { data: ORDER, key: ORDER.order });
  return DEMO_AUTOMATIONS.map(({ name }) => name);
}
