import { randomBytes } from "node:crypto";
import { automationName } from "../../core/automation/name.ts";
import type { JsonObject } from "../../core/json.ts";
import { InvalidInput, Refusal, refuseAt } from "../../core/problem.ts";
import { noSecretNamed } from "../../core/resources/uses.ts";
import { validate } from "../../core/schema/validate.ts";
import { secretsOfSource } from "../../core/sources/secrets.ts";
import { readSource } from "../../core/sources/source.ts";
import { quote } from "../../core/wording.ts";
import type { SourceReads, StoredSource } from "../../store/sources.ts";
import type { Audit } from "../../store/store.ts";
import { digestOf } from "../digest.ts";
import type { Environment } from "../environment.ts";
import { assertExpected, type Expectation } from "../expectation.ts";

export async function findSource(sources: SourceReads, workspaceId: number, name: string): Promise<StoredSource> {
  const source = await sources.find(workspaceId, name);
  if (source) return source;
  throw new Refusal("not_found", "source_not_found", `There is no webhook source ${quote(name)}.`);
}

/** A new address or a refused post is no edit, and does not change it. */
export function digestOfSource({ definition }: Pick<StoredSource, "definition">): string {
  return digestOf(definition);
}

/** Keeps a workspace's webhook sources. */
export class Sources {
  readonly #environment: Environment;

  constructor(environment: Environment) {
    this.#environment = environment;
  }

  /** A source keeps its address when it is changed. */
  save(
    workspaceId: number,
    name: string,
    definition: unknown,
    expected?: Expectation,
    audit?: Audit,
  ): Promise<StoredSource> {
    const { store, clock } = this.#environment;
    const { problems } = validate(automationName, name, ["name"]);
    if (problems) throw new InvalidInput(problems);
    readSource(definition);
    return store.write(async ({ sources, resources }) => {
      const found = await sources.find(workspaceId, name);
      assertExpected("source", found && { name, digest: digestOfSource(found) }, expected);
      for (const { path, name: secret } of secretsOfSource(definition as JsonObject)) {
        if (await resources.find(workspaceId, "secret", secret)) continue;
        const names = await resources.names(workspaceId, "secret");
        refuseAt(path, "unknown_secret", noSecretNamed(secret, names));
      }
      const now = clock.now();
      const lasting = found ?? { workspaceId, name, token: newToken(), createdAt: now };
      const source = { ...lasting, definition: definition as JsonObject, lastRefusal: null, updatedAt: now };
      await sources.save(source);
      return source;
    }, audit);
  }

  /** The old address stops working at once. */
  renewAddress(workspaceId: number, name: string, audit?: Audit): Promise<StoredSource> {
    const { store, clock } = this.#environment;
    return store.write(async ({ sources }) => {
      const source = { ...(await findSource(sources, workspaceId, name)), token: newToken(), updatedAt: clock.now() };
      await sources.save(source);
      return source;
    }, audit);
  }

  delete(workspaceId: number, name: string, audit?: Audit): Promise<void> {
    return this.#environment.store.write(async ({ sources, posts }) => {
      await findSource(sources, workspaceId, name);
      await posts.removeAll(workspaceId, name);
      await sources.remove(workspaceId, name);
    }, audit);
  }
}

function newToken(): string {
  return randomBytes(32).toString("base64url");
}
