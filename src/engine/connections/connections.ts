import { InvalidValue } from "../../core/problem.ts";
import {
  type Connection,
  type ConnectionSettings,
  connectionId,
  STEP_TYPE_OF,
} from "../../core/resources/connection.ts";
import { quote } from "../../core/wording.ts";
import type { StoredResource } from "../../store/resources.ts";
import type { Audit } from "../../store/store.ts";
import type { Environment } from "../environment.ts";
import { assertExpected, type Expectation } from "../expectation.ts";
import { assertUnneeded, assertUnused } from "../resources/resource-users.ts";
import { deleteResource, digestOfResource, saveResource } from "../resources/resources.ts";
import type { ConnectionChange } from "./changes.ts";
import { credentialsAfter, keepsGrant } from "./changes.ts";
import { withState } from "./grant.ts";

/** A workspace's mail servers, SMS accounts and APIs. */
export class Connections {
  readonly #environment: Environment;

  constructor(environment: Environment) {
    this.#environment = environment;
  }

  /** Saving also ends a hold, and has a grant that failed tried again. */
  async set(
    workspaceId: number,
    name: string,
    change: ConnectionChange,
    expected?: Expectation,
    audit?: Audit,
  ): Promise<StoredResource> {
    const { store, clock, keyring } = this.#environment;
    const id = { workspaceId, kind: "connection" as const, name };
    const { settings } = change;
    const deed = `changed to ${settings.type}`;
    if (changesKind(await store.read.resources.find(workspaceId, id.kind, name), settings))
      await assertUnneeded(store.read, id, deed);
    return store.write(async (transaction) => {
      const { resources, watches } = transaction;
      const stored = await resources.find(workspaceId, id.kind, name);
      assertExpected(id.kind, stored && { name, digest: digestOfResource(stored) }, expected);
      const before = stored && this.#open(stored);
      if (changesKind(stored, settings)) await assertUnused(transaction, id, deed);
      const credentials = credentialsAfter(before, change);
      const sealed = credentials ? await keyring.seal(transaction, id, JSON.stringify(credentials)) : null;
      const grant = await resources.find(workspaceId, "grant", name);
      if (grant && before && keepsGrant(before.settings, settings))
        await resources.save(withState(grant, { failure: null }, clock.now()));
      else await resources.remove(workspaceId, "grant", name);
      await watches.endHold(connectionId(workspaceId, name));
      return saveResource(transaction, { ...id, plain: settings, sealed }, clock.now());
    }, audit);
  }

  delete(workspaceId: number, name: string, audit?: Audit): Promise<void> {
    const id = connectionId(workspaceId, name);
    return deleteResource(
      this.#environment.store,
      { workspaceId, kind: "connection", name },
      async (transaction, result) => {
        await transaction.resources.remove(workspaceId, "grant", name);
        await transaction.watches.forgetActions(id);
        await transaction.watches.endHold(id);
        await audit?.(transaction, result);
      },
    );
  }

  /** For the server's own use. Throws `InvalidValue` if a step of that type cannot send through it. */
  async reveal(workspaceId: number, name: string, stepType: string): Promise<Connection> {
    const stored = await this.#environment.store.read.resources.find(workspaceId, "connection", name);
    if (stored && STEP_TYPE_OF[(stored.plain as ConnectionSettings).type] === stepType)
      return this.revealStored(stored);
    throw new InvalidValue(
      "unknown_connection",
      `There is no ${stepType} connection ${quote(name)}. Add it, and retry.`,
    );
  }

  revealStored(stored: StoredResource): Connection {
    const connection = this.#open(stored);
    if (stored.sealed === null || connection.credentials) return connection;
    const message = `The credentials of ${quote(stored.name)} cannot be decrypted. Enter them again.`;
    throw new InvalidValue("unknown_connection", message);
  }

  #open(stored: StoredResource): Connection {
    const opened = stored.sealed === null ? undefined : this.#environment.keyring.open(stored, stored.sealed);
    return {
      id: connectionId(stored.workspaceId, stored.name),
      settings: stored.plain as ConnectionSettings,
      credentials: opened === undefined ? undefined : JSON.parse(opened),
    };
  }
}

function changesKind(stored: StoredResource | undefined, { type }: ConnectionSettings): boolean {
  return stored !== undefined && STEP_TYPE_OF[(stored.plain as ConnectionSettings).type] !== STEP_TYPE_OF[type];
}
