import { InvalidValue, refuseAt } from "../core/problem.ts";
import {
  birdUrlOf,
  type Connection,
  type ConnectionSettings,
  type Credentials,
  STEP_TYPE_OF,
} from "../core/resources/connection.ts";
import { quote } from "../core/wording.ts";
import type { StoredResource } from "../store/resources.ts";
import type { Environment } from "./environment.ts";
import { assertUnused, deleteResource, saveResource } from "./resources.ts";
import { Sealer } from "./sealer.ts";

export interface ConnectionChange {
  settings: ConnectionSettings;
  /** Null removes the stored ones, and undefined keeps them. With a password alone, the user stays. */
  credentials: Credentials | null | undefined;
}

const PASSWORD_FIELDS = { smtp: "password", twilio: "auth_token", bird: "api_key" };

/** A workspace's mail servers and SMS accounts. */
export class Connections {
  readonly #environment: Environment;
  readonly #sealer: Sealer;

  constructor(environment: Environment) {
    this.#environment = environment;
    this.#sealer = new Sealer(environment.secretKey);
  }

  set(workspaceId: number, name: string, change: ConnectionChange): Promise<StoredResource> {
    const { store, clock } = this.#environment;
    const id = { workspaceId, kind: "connection" as const, name };
    const { settings } = change;
    return store.write(async (transaction) => {
      const stored = await transaction.resources.find(workspaceId, id.kind, name);
      const before = stored && this.#open(stored);
      if (before && STEP_TYPE_OF[before.settings.type] !== STEP_TYPE_OF[settings.type]) {
        await assertUnused(transaction, id, `changed to ${settings.type}`);
      }
      const credentials = credentialsAfter(before, change);
      assertComplete({ settings, credentials });
      const sealed = credentials ? this.#sealer.seal(id, JSON.stringify(credentials)) : null;
      return saveResource(transaction, { ...id, plain: settings, sealed }, clock.now());
    });
  }

  delete(workspaceId: number, name: string): Promise<void> {
    return this.#environment.store.write((transaction) =>
      deleteResource(transaction, { workspaceId, kind: "connection", name }),
    );
  }

  /** For the server's own use. Throws `InvalidValue` if a step of that type cannot send through it. */
  async reveal(workspaceId: number, name: string, stepType: string): Promise<Connection> {
    const stored = await this.#environment.store.read.resources.find(workspaceId, "connection", name);
    const connection = stored && this.#open(stored);
    if (connection === undefined || STEP_TYPE_OF[connection.settings.type] !== stepType) {
      throw new InvalidValue(
        "unknown_connection",
        `There is no ${stepType} connection ${quote(name)}. Add it, and retry.`,
      );
    }
    if (stored?.sealed && connection.credentials === undefined) {
      throw new InvalidValue(
        "unknown_connection",
        `The credentials of ${quote(name)} cannot be decrypted. Enter them again.`,
      );
    }
    return connection;
  }

  #open(stored: StoredResource): Connection {
    const opened = stored.sealed === null ? undefined : this.#sealer.open(stored, stored.sealed);
    return {
      settings: stored.plain as ConnectionSettings,
      credentials: opened === undefined ? undefined : JSON.parse(opened),
    };
  }
}

function credentialsAfter(
  before: Connection | undefined,
  { settings, credentials }: ConnectionChange,
): Credentials | undefined {
  if (credentials === null) return undefined;
  const stored = before?.settings.type === settings.type ? before.credentials : undefined;
  const isSameServer = before !== undefined && serverOf(before.settings) === serverOf(settings);
  if (credentials)
    return {
      username: credentials.username ?? (isSameServer ? stored?.username : undefined),
      password: credentials.password,
    };
  if (stored === undefined || isSameServer) return stored;
  // They could otherwise be read back, by having them sent to a server of one's own.
  const orRemove = settings.type === "smtp" ? ', or remove them with "username": null' : "";
  const message = `Stored credentials are not sent to another address. Enter them again${orRemove}.`;
  return refuseAt([PASSWORD_FIELDS[settings.type]], "invalid_field", message);
}

function serverOf(settings: ConnectionSettings): string | null {
  return settings.type === "smtp" ? settings.url : settings.base_url;
}

function assertComplete({ settings, credentials }: Connection): void {
  const missing = (name: string): never => refuseAt([name], "invalid_field", `The field "${name}" is missing. Add it.`);
  if (settings.type === "smtp") {
    if (credentials && credentials.username === undefined) missing("username");
  } else if (credentials === undefined) missing(PASSWORD_FIELDS[settings.type]);
  else if (settings.type === "bird" && settings.base_url === null && birdUrlOf(credentials.password) === undefined) {
    const message = 'A Bird key starts with its region, as in "bk_eu1_". Check the key, or give "base_url".';
    refuseAt(["api_key"], "invalid_field", message);
  }
}
