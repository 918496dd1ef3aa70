// A large value is stored once in its workspace, however many runs have it, and goes with the last of them.
import { hash } from "node:crypto";
import { isPackedFrom, packJson } from "../../core/expression/values.ts";
import type { Json } from "../../core/json.ts";
import { parseJson, stringifyJson } from "../../core/json-text.ts";
import type { StepRecord } from "../../core/run/run.ts";
import type { RunChange, StoredRun } from "../runs.ts";
import { Conflict } from "../store.ts";
import { FOR_UPDATE, inList } from "./dialects.ts";
import type { Sql } from "./sql.ts";
import { type Scalar, sql } from "./statement.ts";
import {
  type Place,
  type Reference,
  type Root,
  referencesIn,
  resolveReferences,
  textWithReferences,
} from "./value-references.ts";

const VALUES = { table: "large_values", columns: ["digest", "workspace_id", "value"] };
const USES = { table: "large_value_uses", columns: ["digest", "run_id"] };
const IS_UNUSED = sql`NOT EXISTS (SELECT 1 FROM large_value_uses WHERE digest = large_values.digest)`;

/** Objects are told apart by identity. Nothing changes a run's values in place. */
type References = Map<Json, Reference>;

/** The large values of each run as it was read or saved. Its next change need not send those. */
const STORED = new WeakMap<StoredRun, References>();

/** Collects the large values of the runs that are saved together. */
export class LargeValueWriter {
  readonly #byWorkspace = new Map<number, References>();
  readonly #byRun = new Map<StoredRun, References>();
  readonly #values = new Map<string, Scalar[]>();
  readonly #uses: [digest: string, runId: string][] = [];

  /** The text to store for a part of a run. Steps must come before the progress, which may have their outputs packed. */
  textOf(change: RunChange, root: object, places: Place[]): string {
    return textWithReferences(root, places, (value) => this.#refer(change, value));
  }

  /** Every node takes values in the order of their digests, so that none waits for another in a circle. */
  async write(db: Sql): Promise<void> {
    for (const [run, references] of this.#byRun) STORED.set(run, references);
    if (this.#uses.length === 0) return;
    await db.insertMany(VALUES, [...this.#values.values()].sort(byDigest), "ON CONFLICT DO NOTHING");
    await db.insertMany(USES, this.#uses.sort(byDigest), "ON CONFLICT DO NOTHING");
  }

  #refer({ run, stored }: RunChange, value: Json): Reference {
    const own = referencesOf(this.#byRun, run);
    const reference =
      own.get(value) ?? (stored && STORED.get(stored)?.get(value)) ?? asPacked(value, own) ?? this.#add(run, value);
    own.set(value, reference);
    return reference;
  }

  #add({ id, workspaceId }: StoredRun, value: Json): Reference {
    const added = referencesOf(this.#byWorkspace, workspaceId);
    let reference = added.get(value);
    if (reference === undefined) {
      const text = stringifyJson(value);
      reference = { digest: hash("sha256", `${workspaceId} ${text}`, "base64url"), characters: text.length };
      added.set(value, reference);
      this.#values.set(reference.digest, [reference.digest, workspaceId, text]);
    }
    this.#uses.push([reference.digest, id]);
    return reference;
  }
}

/** An output that a later step reads is in the run twice, and one stored value serves for both. */
function asPacked(value: Json, others: References): Reference | undefined {
  for (const [other, reference] of others)
    if (!reference.isPacked && isPackedFrom(value, other)) return { ...reference, isPacked: true };
  return undefined;
}

function referencesOf<Key>(all: Map<Key, References>, key: Key): References {
  const references = all.get(key) ?? new Map();
  all.set(key, references);
  return references;
}

function byDigest([one]: Scalar[], [other]: Scalar[]): number {
  return one === other ? 0 : (one as string) < (other as string) ? -1 : 1;
}

/** Puts the large values into runs that were just read. */
export async function loadRunValues(db: Sql, runs: (StoredRun | undefined)[]): Promise<void> {
  const rootsOf = ({ trigger, progress }: StoredRun): Root[] => [trigger as Root, progress as Root];
  const referring = runs.filter((run) => run && ("large" in run.trigger || "large" in run.progress)) as StoredRun[];
  if (referring.length === 0) return;
  const valueFor = await readValues(db, referring.flatMap(rootsOf));
  for (const run of referring) {
    STORED.set(run, new Map(referencesIn(rootsOf(run)).map((reference) => [valueFor(reference), reference])));
    for (const root of rootsOf(run)) resolveReferences(root, valueFor);
  }
}

/** Puts the large values into steps that were just read. */
export async function loadStepValues(db: Sql, records: (StepRecord | undefined)[]): Promise<void> {
  const referring = records.filter((record) => record && "large" in record) as Root[];
  if (referring.length === 0) return;
  const valueFor = await readValues(db, referring);
  for (const root of referring) resolveReferences(root, valueFor);
}

async function readValues(db: Sql, roots: Root[]): Promise<(reference: Reference) => Json> {
  const digests = new Set(referencesIn(roots).map(({ digest }) => digest));
  const query = sql`SELECT digest, value FROM large_values WHERE digest ${inList([...digests])}`;
  const rows = await db.rows<{ digest: string; value: string }>(query);
  if (rows.length < digests.size) throw new Conflict("constraint", new Error("A run was pruned while it was read."));
  const plain = new Map(rows.map(({ digest, value }) => [digest, parseJson(value)]));
  const packed = new Map<string, Json>();
  return ({ digest, isPacked }) => {
    if (isPacked && !packed.has(digest)) packed.set(digest, packJson(plain.get(digest) as Json));
    return (isPacked ? packed : plain).get(digest) as Json;
  };
}

/** Removes the values that only these runs have. */
export async function releaseValues(db: Sql, runIds: string[]): Promise<void> {
  const used = await db.column<string>(
    sql`DELETE FROM large_value_uses WHERE run_id ${inList(runIds)} RETURNING digest`,
  );
  if (used.length === 0) return;
  // The lock waits for batches that are adding a use, and only a further statement sees what they have committed.
  // A batch that comes later breaks the foreign key, and stores the value anew when it is tried again.
  const unused = sql`FROM large_values WHERE digest ${inList([...new Set(used)])} AND ${IS_UNUSED}`;
  const locked = await db.column<string>(sql`SELECT digest ${unused} ORDER BY digest ${FOR_UPDATE}`);
  if (locked.length > 0) await db.send(sql`DELETE FROM large_values WHERE digest ${inList(locked)} AND ${IS_UNUSED}`);
}
