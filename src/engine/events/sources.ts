import { randomBytes } from "node:crypto";
import { automationName } from "../../core/automation/schema.ts";
import { readSource } from "../../core/event/source.ts";
import type { JsonObject } from "../../core/json.ts";
import { InvalidInput, Refusal, refuseAt } from "../../core/problem.ts";
import { validate } from "../../core/schema/validate.ts";
import { quote, suggest } from "../../core/wording.ts";
import type { SourceReads, StoredSource } from "../../store/sources.ts";
import type { Environment } from "../environment.ts";

export async function findSource(sources: SourceReads, workspaceId: number, name: string): Promise<StoredSource> {
  const source = await sources.find(workspaceId, name);
  if (source) return source;
  throw new Refusal("not_found", "source_not_found", `There is no webhook source ${quote(name)}.`);
}

/** Keeps a workspace's webhook sources. */
export class Sources {
  readonly #environment: Environment;

  constructor(environment: Environment) {
    this.#environment = environment;
  }

  /** A source keeps its address when it is changed. */
  save(workspaceId: number, name: string, definition: unknown): Promise<StoredSource> {
    const { store, clock } = this.#environment;
    const { problems } = validate(automationName, name, ["name"]);
    if (problems) throw new InvalidInput(problems);
    const secret = readSource(definition).signature?.secret;
    return store.write(async ({ sources, resources }) => {
      if (secret !== undefined && !(await resources.find(workspaceId, "secret", secret))) {
        const names = await resources.names(workspaceId, "secret");
        refuseAt(
          ["signature", "secret"],
          "unknown_secret",
          `There is no secret ${quote(secret)}. ${suggest(secret, names)}`,
        );
      }
      const now = clock.now();
      const lasting = (await sources.find(workspaceId, name)) ?? {
        workspaceId,
        name,
        token: newToken(),
        createdAt: now,
      };
      const source = { ...lasting, definition: definition as JsonObject, lastRefusal: null, updatedAt: now };
      await sources.save(source);
      return source;
    });
  }

  /** The old address stops working at once. */
  renewAddress(workspaceId: number, name: string): Promise<StoredSource> {
    return this.#change(workspaceId, name, { token: newToken(), updatedAt: this.#environment.clock.now() });
  }

  /** The sender's own log is often out of reach, so the reason is kept here too. */
  noteRefusal({ workspaceId, name }: StoredSource, code: string, message: string): Promise<StoredSource> {
    return this.#change(workspaceId, name, { lastRefusal: { at: this.#environment.clock.now(), code, message } });
  }

  delete(workspaceId: number, name: string): Promise<void> {
    return this.#environment.store.write(async ({ sources }) => {
      await findSource(sources, workspaceId, name);
      await sources.remove(workspaceId, name);
    });
  }

  #change(workspaceId: number, name: string, change: Partial<StoredSource>): Promise<StoredSource> {
    return this.#environment.store.write(async ({ sources }) => {
      const source = { ...(await findSource(sources, workspaceId, name)), ...change };
      await sources.save(source);
      return source;
    });
  }
}

function newToken(): string {
  return randomBytes(32).toString("base64url");
}
