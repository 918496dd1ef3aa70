import type { EffectView, EventView } from "../contract/events.ts";
import { EFFECTS, FAILED_START } from "../core/event/effect.ts";
import { formatInstant } from "../core/time/timestamp.ts";
import { plural } from "../core/wording.ts";
import type { CredentialTrail } from "../engine/runs/credential-trail.ts";
import type { Effect, StoredEvent } from "../store/events.ts";
import type { Reads } from "../store/store.ts";
import { trailOf } from "./run-views.ts";

export async function viewEvents(read: Reads, events: StoredEvent[], mostEffects: number): Promise<EventView[]> {
  const seqs = events.map(({ seq }) => seq);
  const undelivered = new Set(await read.deliveries.undelivered(seqs));
  const firstEffects = await read.events.firstEffects(seqs, mostEffects);
  const trail = trailOf(read);
  const views: EventView[] = [];
  for (const event of events) {
    const { seq, id, type, key, data, source } = event;
    const isDelivered = !undelivered.has(seq);
    const effects = firstEffects.get(seq) ?? [];
    const credentials = await trail.ofEvent(event);
    views.push({
      id,
      type,
      key: credentials.mask(key),
      subject: credentials.mask(event.subject ?? null),
      data: credentials.mask(data),
      accepted_at: formatInstant(event.acceptedAt),
      occurred_at: formatInstant(event.occurredAt ?? null),
      source,
      is_delivered: isDelivered,
      effects: await viewEffects(trail, event, effects),
      effect_count: effects.length < mostEffects ? effects.length : await read.events.effectCount(seq),
      why_nothing: effects.length > 0 || !isDelivered ? null : whyNothing(event),
    });
  }
  return views;
}

function whyNothing({ key, source }: StoredEvent): string {
  if (source.type === "link")
    return "No published automation started on this type, and the link's run was not waiting for it. If that run has yet to reach such a wait, it will still take it.";
  const runs =
    key === null
      ? "without a key it can wake or cancel no run."
      : "no run with this key was waiting for it or cancels on it. An earlier run that has yet to reach such a wait will still take it.";
  return `No published automation started on this type, and ${runs}`;
}

export async function viewEffects(
  trail: CredentialTrail,
  event: StoredEvent,
  effects: Effect[],
): Promise<EffectView[]> {
  const views: EffectView[] = [];
  for (const { outcome, automation, runId, detail, count } of effects) {
    // A condition's error can quote the values of the run as well as those of the event.
    const shown = detail && (await trail.ofEvent(event, runId === null ? [] : [runId])).mask(detail);
    const words = outcome === "started" && detail !== null ? FAILED_START : EFFECTS[outcome];
    const message = count > 1 ? `${words}, for ${plural(count, "run")}` : words;
    views.push({ outcome, message, automation, run_id: runId, run_count: count, detail: shown });
  }
  return views;
}
