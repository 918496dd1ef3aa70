import { offerTo } from "../../core/event/trigger.ts";
import type { LinkAnswer } from "../../core/links/addresses.ts";
import { mayStillTake } from "../../core/links/takers.ts";
import type { Run } from "../../core/run/run.ts";
import { isActive } from "../../core/run/run.ts";
import type { Instant } from "../../core/time/units.ts";
import type { StoredEvent } from "../../store/events.ts";
import type { RunLink } from "../../store/links.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { Batch } from "../commit/batch.ts";
import type { BatchWriter } from "../commit/batch-writer.ts";
import type { Environment } from "../environment.ts";
import type { Receipt } from "../events/acceptance.ts";
import { acceptEvents } from "../events/acceptance.ts";
import { assertMayMove } from "../runs/move.ts";
import { tokenHashOf } from "./link-key.ts";
/** What a link's page shows. */
export type LinkStanding =
  | { state: "unknown" }
  | { state: "open" | "expired" | "withdrawn"; link: RunLink }
  | { state: "answered"; link: RunLink; answer: LinkAnswer; isNew: boolean };

/** What people do with the links that runs have sent them. */
export class LinkService {
  readonly #environment: Environment;
  readonly #writer: BatchWriter;

  constructor(environment: Environment, writer: BatchWriter) {
    this.#environment = environment;
    this.#writer = writer;
  }

  /** Changes nothing. */
  async look(token: string): Promise<LinkStanding> {
    const { store, clock } = this.#environment;
    const link = await store.read.links.find(tokenHashOf(token));
    if (link === undefined) return { state: "unknown" };
    const [run] = await store.read.runs.findMany([link.runId]);
    const [answer] = await store.read.links.answers([link]);
    return standingOf(link, run, answer, clock.now());
  }

  /** Makes the link's event, unless its question is closed. */
  async use(token: string): Promise<LinkStanding> {
    const seen = await this.look(token);
    return seen.state === "open" ? this.#writer.serve((batch) => answerWith(batch, seen.link)) : seen;
  }
}

function standingOf(link: RunLink, run: Run | undefined, answer: LinkAnswer | undefined, now: Instant): LinkStanding {
  if (run === undefined) return { state: "unknown" };
  if (answer) return { state: "answered", link, answer, isNew: false };
  if (run.status === "cancelled") return { state: "withdrawn", link };
  return { state: now < link.expiresAt ? "open" : "expired", link };
}

function answerWith(batch: Batch, link: RunLink): LinkStanding {
  const { workspaceId, runId, step, type, data } = link;
  const run = batch.runs.find(runId);
  if (run === undefined) return { state: "unknown" };
  // An event that came first may have yet to cancel or replace the run.
  if (isActive(run)) assertMayMove(batch, run);
  const standing = standingOf(link, run, batch.links.answerTo(link), batch.now);
  if (standing.state !== "open") return standing;
  // A person has acted, so the chain of runs that start each other begins anew.
  const source = { type: "link", name: runId, step } as const;
  const outgoing = { workspaceId, type, key: run.key, subject: run.subject, data, source, lineage: [] };
  const isLate = !isTaken(batch, run, { ...outgoing, id: "", seq: Number.MAX_SAFE_INTEGER, acceptedAt: batch.now });
  const [{ id: eventId }] = acceptEvents(batch, [outgoing]) as [Receipt];
  const answer = { link, at: batch.now, eventId, isLate };
  batch.links.answer(link, answer);
  return { state: "answered", link, answer, isNew: true };
}

function isTaken({ catalog }: Batch, run: StoredRun, event: StoredEvent): boolean {
  if (isActive(run) && mayStillTake(run, event, catalog.contextOf(run))) return true;
  // A paused automation counts, since it can be given what it has missed.
  return catalog.triggeredBy(event).some((automation) => {
    const { trigger, mayReadVars } = catalog.liveVersion(automation);
    const vars = mayReadVars ? catalog.vars(event.workspaceId) : {};
    return trigger.type === "event" && offerTo(trigger, event, vars).verdict.outcome !== "filtered";
  });
}
