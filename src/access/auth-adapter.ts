// Shows the store to better-auth as its three models. Each write is a short transaction of its own,
// so no lock is held while a password is hashed. Only what signing in and out needs is here.
import type { CleanedWhere, CustomAdapter } from "better-auth/adapters";
import { type Store, StoreUnavailable } from "../store/store.ts";
import { hashToken } from "./tokens.ts";

type Row = Record<string, unknown>;

interface Query {
  model: string;
  where?: CleanedWhere[] | undefined;
}

export function adaptStore(store: Store): CustomAdapter {
  return {
    async create({ model, data }) {
      if (model !== "session") return unsupported({ model });
      const session = {
        tokenHash: hashToken(data.token),
        personId: data.userId,
        createdAt: data.createdAt.getTime(),
        expiresAt: data.expiresAt.getTime(),
      };
      await store.write(({ access }) => access.people.addSession(session));
      return data;
    },
    findOne: async <Found>(query: Query) => ((await find(store, query)) ?? null) as Found | null,
    findMany: async <Found>(query: Query) => [await find(store, query)].filter(Boolean) as Found[],
    async update<Found>(query: Query & { update: Found }) {
      const { expiresAt } = query.update as { expiresAt: Date };
      try {
        await store.write(({ access }) => access.people.extendSession(tokenHashOf(query), expiresAt.getTime()));
      } catch (error) {
        // A full disk is when people most need to look. The next request tries again.
        if (!(error instanceof StoreUnavailable)) throw error;
      }
      return ((await find(store, query)) ?? null) as Found | null;
    },
    delete: (query) => store.write(({ access }) => access.people.removeSession(tokenHashOf(query))),
    updateMany: unsupported,
    deleteMany: unsupported,
    count: unsupported,
  };
}

async function find({ read }: Store, query: Query): Promise<Row | undefined> {
  const { people } = read.access;
  const [lookup, value] = lookupOf(query);
  switch (lookup) {
    case "user.id":
    case "user.email": {
      const person = await (lookup === "user.id" ? people.find(value) : people.findByEmail(value));
      return person && { id: person.id, name: person.name, email: person.email, emailVerified: false };
    }
    case "account.userId": {
      const person = await people.find(value);
      const account = { id: value, accountId: value, userId: value, providerId: "credential" };
      return person && { ...account, password: person.passwordHash };
    }
    case "session.token": {
      const session = await people.findSession(hashToken(value));
      if (!session) return undefined;
      return { id: session.tokenHash, token: value, userId: session.personId, expiresAt: new Date(session.expiresAt) };
    }
    default:
      return unsupported(query);
  }
}

/** As in ["user.email", "ada@example.com"]. */
function lookupOf(query: Query): [string, string] {
  const [condition, ...others] = query.where ?? [];
  if (condition?.operator !== "eq" || others.length > 0) return unsupported(query);
  return [`${query.model}.${condition.field}`, String(condition.value)];
}

function tokenHashOf(query: Query): string {
  const [lookup, token] = lookupOf(query);
  return lookup === "session.token" ? hashToken(token) : unsupported(query);
}

function unsupported({ model, where = [] }: Query): never {
  throw new Error(`The store has no such operation on ${model} by [${where.map(({ field }) => field)}].`);
}
