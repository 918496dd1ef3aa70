import { LRUCache } from "lru-cache";
import type { Automation } from "../../core/automation/automation.ts";
import type { DayLists, DayUse } from "../../core/days/day-lists.ts";
import { Unreadable } from "../../core/problem.ts";
import type { RunContext } from "../../core/run/context.ts";
import type { ListReader } from "../../core/run/lists.ts";
import type { StepRecord } from "../../core/run/run.ts";
import { versionOfAction, withActionOf } from "../../core/run/upgrade.ts";
import type { Vars } from "../../core/run/variables.ts";
import type { Entry } from "../../core/steps/step.ts";
import type { AutomationName, LiveAutomation, StoredVersion, VersionId } from "../../store/automations.ts";
import type { EventType } from "../../store/listeners.ts";
import type { StoredRun } from "../../store/runs.ts";
import { type VersionCache, withoutAutomation } from "../automations/versions.ts";
import { CalendarLoader } from "../resources/calendar-loader.ts";
import { varsOf } from "../resources/variables.ts";
import type { Batch } from "./batch.ts";
import type { Lookup } from "./reader.ts";

/** A tenth of what one step may do, which takes some milliseconds. */
const WORK_PER_TURN = 100_000;
const HINTS_KEPT = 10_000;

/** What earlier batches found, by type of event and by name. It only tells a batch what to ask for ahead. */
export class Hints {
  readonly triggered = new LRUCache<string, LiveAutomation[]>({ max: HINTS_KEPT });
  readonly named = new LRUCache<string, LiveAutomation>({ max: HINTS_KEPT });
}

type Owner = Pick<StoredRun, "workspaceId" | "automationId" | "automation">;

/** One batch's view of what people have set up: automations, their versions, variables and calendars. */
export class Catalog {
  readonly #batch: Batch;
  readonly #cache: VersionCache;
  readonly #hints: Hints;
  readonly #named: Lookup<AutomationName, LiveAutomation | undefined>;
  readonly #triggers: Lookup<EventType, AutomationName[]>;
  readonly #versions: Lookup<VersionId, Pick<StoredVersion, "definition"> | undefined>;
  readonly #triggered = new Map<string, LiveAutomation[]>();
  readonly #readList: ListReader = (runId, list) => this.#batch.lists.read(runId, list);
  readonly #enterSlowly = (id: string, enter: () => Entry): Entry =>
    this.#batch.longEntries.take(this.#batch, id, enter);
  #calendars: CalendarLoader | undefined;

  constructor(batch: Batch, cache: VersionCache, hints: Hints) {
    const { reader } = batch;
    this.#batch = batch;
    this.#cache = cache;
    this.#hints = hints;
    this.#named = reader.lookup(nameId, ({ automations }, names) => automations.findLive(names));
    this.#triggers = reader.lookup(typeId, ({ listeners }, types) => listeners.triggeredBy(types));
    this.#versions = reader.lookup(
      ({ automationId, version }) => `${automationId} ${version}`,
      ({ automations }, ids) => automations.definitions(ids),
    );
  }

  expect(name: AutomationName): void {
    this.#batch.locks.wantShared(name);
    this.#named.want(name);
  }

  /** Asks for an automation, and gives what it is likely to be. */
  expectNamed(name: AutomationName): LiveAutomation | undefined {
    this.#batch.locks.wantShared(name);
    if (!this.#named.want(name)) return this.#hints.named.get(nameId(name));
    const found = this.#named.get(name);
    this.#hints.named.set(nameId(name), found);
    return found;
  }

  /** Its state and its live version hold until the batch commits. */
  named(name: AutomationName): LiveAutomation | undefined {
    this.#named.want(name);
    this.#batch.locks.holdShared(name);
    return this.#named.get(name);
  }

  /** Undefined if it has been deleted. Its name may then be another's. */
  ownerOf({ workspaceId, automationId, automation: name }: Owner): LiveAutomation | undefined {
    const automation = this.named({ workspaceId, name });
    return automation?.id === automationId ? automation : undefined;
  }

  /** Asks for the automations that a type starts, and gives those that it is likely to. */
  expectTriggered(type: EventType): LiveAutomation[] {
    const id = typeId(type);
    const known = this.#triggered.get(id);
    if (known) return known;
    const likely = this.#hints.triggered.get(id) ?? [];
    for (const name of this.#triggers.want(type) ? this.#triggers.get(type) : likely) this.expect(name);
    return likely;
  }

  /** The automations whose live trigger has the type. */
  triggeredBy(type: EventType): LiveAutomation[] {
    const id = typeId(type);
    let automations = this.#triggered.get(id);
    if (automations === undefined) {
      this.expectTriggered(type);
      // One may have been published anew between the two reads.
      automations = this.#triggers
        .get(type)
        .flatMap((name) => this.named(name) ?? [])
        .filter(({ events }) => events.includes(type.type));
      this.#triggered.set(id, automations);
      this.#hints.triggered.set(id, automations);
    }
    return automations;
  }

  /** Gives the version if the node has it compiled, and otherwise asks for it. */
  expectVersion(automationId: number, version: number): Automation | undefined {
    const known = this.#cache.find(automationId, version);
    if (known === undefined) this.#versions.want({ automationId, version });
    return known instanceof Unreadable ? undefined : known;
  }

  versionOrFault(automationId: number, version: number): Automation | Unreadable {
    const known = this.#cache.find(automationId, version);
    return known ?? this.#cache.add(automationId, version, this.#versions.get({ automationId, version }));
  }

  /** Throws `Unreadable` if only another node can compile it. */
  liveVersion({ id, version }: Pick<LiveAutomation, "id" | "version">): Automation {
    const automation = this.versionOrFault(id, version as number);
    if (automation instanceof Unreadable) throw automation;
    return automation;
  }

  vars(workspaceId: number): Vars {
    return this.#batch.reader.get(`vars ${workspaceId}`, (transaction) => varsOf(transaction, workspaceId));
  }

  dayLists(workspaceId: number, uses: DayUse[]): DayLists {
    return this.#batch.reader.get(`days ${workspaceId} ${uses.map(({ kind, name }) => `${kind} ${name}`)}`, (reads) => {
      this.#calendars ??= new CalendarLoader(reads);
      return this.#calendars.of(workspaceId, uses);
    });
  }

  /** For a run, or for a version before any run. */
  contextOf(owner: StoredRun | (Pick<StoredRun, "workspaceId"> & VersionId)): RunContext {
    const { workspaceId, automationId, version } = owner;
    const { now } = this.#batch;
    const automation = "progress" in owner ? this.#versionOf(owner) : this.versionOrFault(automationId, version);
    if (automation instanceof Unreadable) return withoutAutomation(automation, now);
    const { dayUses, mayReadVars } = automation;
    const vars = mayReadVars ? this.vars(workspaceId) : {};
    const dayLists = dayUses.length > 0 ? this.dayLists(workspaceId, dayUses) : undefined;
    return {
      automation,
      vars,
      dayLists,
      now,
      publicUrl: this.#batch.environment.publicUrl,
      workPerTurn: WORK_PER_TURN,
      readList: this.#readList,
      enterSlowly: this.#enterSlowly,
    };
  }

  #versionOf(run: StoredRun): Automation | Unreadable {
    const own = this.versionOrFault(run.automationId, run.version);
    const earlierVersion = versionOfAction(run);
    if (earlierVersion === undefined || own instanceof Unreadable) return own;
    const earlier = this.versionOrFault(run.automationId, earlierVersion);
    return earlier instanceof Unreadable ? earlier : withActionOf(own, earlier, (run.progress.step as StepRecord).id);
  }
}

function nameId({ workspaceId, name }: AutomationName): string {
  return `${workspaceId} ${name}`;
}

function typeId({ workspaceId, type }: EventType): string {
  return `${workspaceId} ${type}`;
}
