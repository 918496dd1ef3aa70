import { Refusal, refuseAt } from "../core/problem.ts";
import type { AccessTransaction, Person, StoredPerson } from "../store/access.ts";
import { recordForAccount } from "./audit.ts";
import { actorOf } from "./caller.ts";
import type { AccessEnvironment } from "./environment.ts";
import { usableLink } from "./links.ts";
import { admit } from "./memberships.ts";
import { assertPasswordsOn, hashPassword, isPasswordOf } from "./passwords.ts";
import { newId } from "./tokens.ts";

export interface Joining {
  token: string;
  email: string;
  name?: string | undefined;
  password?: string | undefined;
}

/**
 * Creates accounts and changes passwords. Hashing is slow, so it comes before the transaction,
 * which then checks again that the link is unused and the account unchanged.
 */
export class Accounts {
  readonly #environment: AccessEnvironment;

  constructor(environment: AccessEnvironment) {
    this.#environment = environment;
  }

  /** Uses up a set-up link or an invitation. Whoever has an account must prove it, since a link only opens a workspace. */
  async join(purpose: "setup" | "invite", joining: Joining, signedIn: Person | undefined): Promise<StoredPerson> {
    const { store, clock } = this.#environment;
    const { token, email, password } = joining;
    await usableLink(store.read.access, token, clock.now(), purpose);
    const known = await store.read.access.people.findByEmail(email);
    const needsPassword = known === undefined || known.id !== signedIn?.id || password !== undefined;
    if (needsPassword && purpose === "invite") assertPasswordsOn(this.#environment);
    if (known && needsPassword && !(await knowsPassword(known, password)))
      refuseAt(["password"], "wrong_password", `${email} has an account already. Enter its password.`);
    const person = known ?? (await this.#newPerson(joining));

    await store.write(async ({ access }) => {
      const link = await usableLink(access, token, clock.now(), purpose);
      await assertUnchanged(access, email, known);
      if (!known) await access.people.add(person);
      await admit(access, person, link, clock.now());
    });
    return person;
  }

  async resetPassword(token: string, password: string): Promise<StoredPerson> {
    const { store, clock } = this.#environment;
    await usableLink(store.read.access, token, clock.now(), "reset");
    const passwordHash = await hashPassword(password);
    return store.write(async ({ access }) => {
      const link = await usableLink(access, token, clock.now(), "reset");
      const person = (await access.people.findByEmail(link.email as string)) as StoredPerson;
      await this.#setPassword(access, person, passwordHash, "password.reset");
      return { ...person, passwordHash };
    });
  }

  async changePassword({ id }: Person, current: string, password: string): Promise<StoredPerson> {
    const { store } = this.#environment;
    assertPasswordsOn(this.#environment);
    const person = (await store.read.access.people.find(id)) as StoredPerson;
    if (!(await knowsPassword(person, current)))
      refuseAt(["current_password"], "wrong_password", "This is not your present password.");
    const passwordHash = await hashPassword(password);
    await store.write(async ({ access }) => {
      await assertUnchanged(access, person.email, person);
      await this.#setPassword(access, person, passwordHash, "password.changed");
    });
    return { ...person, passwordHash };
  }

  async #newPerson({ email, name, password }: Joining): Promise<StoredPerson> {
    if (name === undefined) refuseAt(["name"], "invalid_field", "A new account needs a name. Add it.");
    if (password === undefined) refuseAt(["password"], "invalid_field", "A new account needs a password. Add it.");
    const passwordHash = await hashPassword(password);
    return { id: newId("person"), name, email, passwordHash, createdAt: this.#environment.clock.now() };
  }

  /** Ends all that belonged to the old password: its sessions, the links that reset it, and the guesses at it. */
  async #setPassword(access: AccessTransaction, person: Person, passwordHash: string, action: string): Promise<void> {
    const at = this.#environment.clock.now();
    await access.people.setPassword(person.id, passwordHash);
    await access.links.removeResets(person.email);
    await access.failures.removeAt(person.email);
    await recordForAccount(access, person.id, {
      at,
      actor: actorOf(person),
      action,
      target: person.email,
      details: {},
    });
  }
}

export async function assertUnchanged(
  { people }: AccessTransaction,
  email: string,
  seen?: StoredPerson,
): Promise<void> {
  if ((await people.findByEmail(email))?.passwordHash === seen?.passwordHash) return;
  throw new Refusal("conflict", "account_changed", `The account of ${email} changed meanwhile. Try again.`);
}

async function knowsPassword({ passwordHash }: StoredPerson, password: string | undefined): Promise<boolean> {
  return password !== undefined && isPasswordOf(passwordHash, password);
}
