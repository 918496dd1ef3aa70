import type { Json } from "../json.ts";
import { LIMITS } from "../limits.ts";
import type { Run, StepRecord } from "../run/run.ts";
import { Credentials, findCredentials } from "./credentials.ts";

/** Collects a run's credentials one step at a time, and keeps nothing else of the steps. */
export class RunCredentials {
  readonly #sent = new Set<string>();
  readonly #received = new Set<string>();
  #characters = 0;
  #isIncomplete = false;

  /** Gives about how many characters it has searched. */
  addStep({ input, output, error, attempts, addresses }: StepRecord): number {
    return (
      this.#search(this.#sent, addresses ? [input, addresses.links] : input) +
      this.#search(this.#received, [output, error, attempts])
    );
  }

  addAll(other: RunCredentials): void {
    for (const value of other.#sent) this.#keep(this.#sent, value);
    for (const value of other.#received) this.#keep(this.#received, value);
    this.#isIncomplete ||= other.#isIncomplete;
  }

  /** Since any value may then be a credential, all are masked. */
  markIncomplete(): void {
    this.#isIncomplete = true;
  }

  /** Adds what the run itself holds. */
  finish({ trigger, error, progress: { step, result } }: Run): Credentials {
    if (step) this.addStep(step);
    this.#search(this.#sent, trigger.data);
    this.#search(this.#received, [error, result]);
    // What was sent comes first, since only so many values are looked for in their encoded spellings.
    return this.#isIncomplete ? Credentials.ALL : Credentials.of([...this.#sent, ...this.#received]);
  }

  #search(found: Set<string>, value: unknown): number {
    return findCredentials(value as Json, (credential) => this.#keep(found, credential));
  }

  #keep(found: Set<string>, value: string): void {
    if (found.has(value)) return;
    this.#characters += value.length;
    if (this.#characters > LIMITS.credentialCharacters) this.markIncomplete();
    // A copy, since a slice keeps the whole of its text in memory.
    else found.add(JSON.parse(JSON.stringify(value)));
  }
}

export function credentialsOf(run: Run, history: StepRecord[]): Credentials {
  const found = new RunCredentials();
  for (const record of history) found.addStep(record);
  return found.finish(run);
}
