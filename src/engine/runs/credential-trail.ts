import { isObject } from "../../core/json.ts";
import { LIMITS } from "../../core/limits.ts";
import { Credentials } from "../../core/masking/credentials.ts";
import { type StepRecord, stepsFinished } from "../../core/run/run.ts";
import type { StoredEvent } from "../../store/events.ts";
import type { StoredRun } from "../../store/runs.ts";
import type { Reads } from "../../store/store.ts";
import { EarlierSteps, StepSearch, WorkPacer } from "./step-search.ts";

type EventFacts = Pick<StoredEvent, "workspaceId" | "source" | "data">;

export interface TrailReads {
  runs: Pick<Reads["runs"], "findWithHistory">;
  steps: Reads["steps"];
  events: Pick<Reads["events"], "find">;
}

interface Link {
  credentials: Credentials;
  /** Its parent, and the runs whose events it has taken. */
  origins: string[];
}

/**
 * Gathers the credentials that a run or an event may show. An event can carry one from the run that fetched it
 * to others, so they are followed back to that run. It remembers what it has read, and is made anew for each page.
 */
export class CredentialTrail {
  readonly #reads: TrailReads;
  readonly #links = new Map<string, Link | undefined>();
  readonly #pacer = new WorkPacer();
  #earlier: EarlierSteps | undefined;

  constructor(reads: TrailReads, earlier?: EarlierSteps) {
    this.#reads = reads;
    this.#earlier = earlier;
  }

  /** `history` is the last of its finished steps. Any before those are read here. */
  async ofRun(run: StoredRun, history: StepRecord[]): Promise<Credentials> {
    return this.#follow(run.workspaceId, await this.#linkOf(run, history));
  }

  /** For a run without its steps. Only its error can quote one of them. */
  async ofSummary(run: StoredRun): Promise<Credentials> {
    if (run.error === null) return this.ofRun({ ...run, progress: { ...run.progress, step: null } }, []);
    const hasHistory = stepsFinished(run.progress) > 0;
    return this.ofRun(run, hasHistory ? ((await this.#reads.runs.findWithHistory(run.id))?.history ?? []) : []);
  }

  /** Spares reading a run's history. `searched` covers all steps before those in `history`. */
  async add(run: StoredRun, history: StepRecord[], searched: StepSearch): Promise<void> {
    this.#links.set(run.id, await this.#linkOf(run, history, searched));
  }

  /** `runIds` are other runs whose values are shown with it. */
  ofEvent(event: EventFacts, runIds: string[] = []): Promise<Credentials> {
    const origins = [...originOf(event), ...runIds];
    return this.#follow(event.workspaceId, { credentials: Credentials.in(event.data), origins });
  }

  async #follow(workspaceId: number, { credentials, origins }: Link): Promise<Credentials> {
    const ids = new Set(origins);
    const found: Credentials[] = [];
    for (const id of ids) {
      if (found.length >= LIMITS.runsTraced) break;
      if (!this.#links.has(id)) {
        const stored = await this.#reads.runs.findWithHistory(id);
        const isOwn = stored?.run.workspaceId === workspaceId;
        this.#links.set(id, isOwn ? await this.#linkOf(stored.run, stored.history) : undefined);
      }
      const link = this.#links.get(id);
      if (link === undefined) continue;
      found.push(link.credentials);
      for (const origin of link.origins) ids.add(origin);
    }
    return credentials.and(found);
  }

  async #linkOf(run: StoredRun, history: StepRecord[], searched?: StepSearch): Promise<Link> {
    const { event, lineage = [], parent } = run.trigger;
    const search = new StepSearch();
    const { credentials, eventIds } = search;
    const omitted = history[0]?.position ?? 0;
    if (searched || omitted > 0) {
      this.#earlier ??= new EarlierSteps(this.#reads.steps);
      const earlier = searched ?? (await this.#earlier.search(run.id, omitted));
      credentials.addAll(earlier.credentials);
      eventIds.push(...earlier.eventIds);
    }
    await search.add(history, this.#pacer);
    if (event && (lineage.length > 0 || event.isOfLink)) eventIds.unshift(event.id);
    const origins = parent ? [parent.runId] : [];
    for (const id of eventIds) {
      const taken = await this.#reads.events.find(run.workspaceId, id);
      if (taken) origins.push(...originOf(taken));
    }
    return { credentials: credentials.finish(run), origins };
  }
}

/** The run that emitted an event or sent its link, or that an alert is about. */
function originOf({ source, data }: EventFacts): string[] {
  const isOfRun = source.type === "run" || source.type === "link";
  const id = isOfRun ? source.name : source.type === "belfry" && isObject(data) ? data.run_id : null;
  return typeof id === "string" ? [id] : [];
}
