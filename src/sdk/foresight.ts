// The rules are loaded on first use, so that a program that only needs the client starts without them.
import { asSent, definitionOf } from "./input.ts";
import type { Automation, Forecast, Preview } from "./shapes.ts";

/** A date, or a timestamp with its offset. */
export type Time = string | Date;

/** What a workspace would supply. */
export interface Workspace {
  vars?: Record<string, string> | undefined;
  /** The days of each calendar that the automation names, with dates such as "2027-12-24". */
  calendars?: Record<string, readonly { date: string; name?: string | undefined }[]> | undefined;
}

export interface PreviewOptions extends Workspace {
  /** When the run starts. Default, by the real clock: the next occurrence, or now. */
  at?: Time | undefined;
  /** When the trigger event occurred. Default: when the run starts. */
  occurred_at?: Time | undefined;
  /** Default: the trigger's sample. */
  data?: unknown;
  key?: string | undefined;
  subject?: string | undefined;
  /** The automations that it calls. Runs of any other are taken to succeed at once. */
  called?: readonly (Automation | string)[] | undefined;
  /** What actions give, by step id, or by "automation.step" in a child. Default: success. */
  results?: Record<string, unknown> | undefined;
  /** Events that come while the run is active, or before it. */
  events?:
    | readonly { at: Time; type: string; key?: string; id?: string; occurred_at?: Time; data?: unknown }[]
    | undefined;
}

export interface ForecastOptions extends Workspace {
  /** When the automation is published. */
  from: Time;
  /** The end of the forecast, which it leaves out. */
  to: Time;
  /** How long each run takes, as in "90s". Default: as in a preview. */
  run_time?: string | undefined;
  outages?: readonly { from: Time; to: Time }[] | undefined;
  pauses?: readonly { from: Time; to: Time }[] | undefined;
}

/** Takes one run to its end on a simulated clock, and sends nothing. A string is the text of an automation's file. */
export async function preview(automation: Automation | string, options: PreviewOptions = {}): Promise<Preview> {
  const called = options.called && (await Promise.all(options.called.map(definitionOf)));
  const request = asSent({ ...options, called, automation: await definitionOf(automation) });
  return (await import("./questions.ts")).askPreview(request);
}

/** Tells what becomes of each tick of a schedule over a period. A string is the text of an automation's file. */
export async function forecast(automation: Automation | string, options: ForecastOptions): Promise<Forecast> {
  const request = asSent({ ...options, automation: await definitionOf(automation) });
  return (await import("./questions.ts")).askForecast(request);
}
