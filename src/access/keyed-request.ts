import { createHmac } from "node:crypto";
import { Refusal } from "../core/problem.ts";
import { DAY } from "../core/time/units.ts";
import { type SealOwner, SecretCipher } from "../store/secret-cipher.ts";
import type { Transaction } from "../store/store.ts";
import type { Caller } from "./caller.ts";
import type { AccessEnvironment } from "./environment.ts";
import { newId } from "./tokens.ts";

const KEPT_MS = DAY;

export interface Answer {
  status: number;
  body: string | undefined;
}

export interface RequestIdentity {
  caller: Caller;
  key: string;
  /** The method and the address. A key counts for one only. */
  target: string;
  content: string;
}

/**
 * A change that is made once, however often it is asked for under its idempotency key. An answer may hold a new token,
 * so it is sealed with that key, which is not stored: the database and the server's secret key together cannot open it.
 */
export class KeyedRequest {
  readonly #environment: AccessEnvironment;
  readonly #attempt = newId("attempt");
  readonly #keyHash: string;
  readonly #fingerprint: string;
  readonly #cipher: SecretCipher;
  readonly #owner: SealOwner;
  #isClaimed = false;

  constructor(environment: AccessEnvironment, { caller, key, target, content }: RequestIdentity) {
    const { workspaceId, actor } = caller;
    const secret = JSON.stringify([environment.secretKey, workspaceId, actor.id, target, key]);
    const digest = (text: string): string => createHmac("sha256", secret).update(text).digest("hex");
    this.#environment = environment;
    this.#keyHash = digest("key");
    this.#fingerprint = digest(`content ${content}`);
    this.#cipher = new SecretCipher(secret);
    this.#owner = { workspaceId, kind: "answer", name: this.#keyHash };
  }

  /** Gives nothing unless another request has made the change. Throws if its answer cannot be given to this one. */
  async earlierAnswer(): Promise<Answer | undefined> {
    const { store, clock } = this.#environment;
    const first = await store.read.access.requests.find(this.#keyHash, clock.now());
    if (first === undefined || first.attempt === this.#attempt) return undefined;
    if (first.fingerprint !== this.#fingerprint) {
      const message = "This idempotency key was used for a request with other content. Use a new key.";
      throw new Refusal("conflict", "idempotency_key_reused", message);
    }
    const answer = first.sealedAnswer && this.#cipher.open(this.#owner, first.sealedAnswer);
    if (answer) return JSON.parse(answer);
    throw answerMissing();
  }

  /** Belongs in the transaction of the change, which it undoes if another request was first. */
  async claim({ access: { requests } }: Transaction): Promise<void> {
    const now = this.#environment.clock.now();
    const [keyHash, attempt] = [this.#keyHash, this.#attempt];
    await requests.add({ keyHash, attempt, fingerprint: this.#fingerprint, expiresAt: now + KEPT_MS }, now);
    if ((await requests.find(keyHash, now))?.attempt !== attempt) throw answerMissing();
    this.#isClaimed = true;
  }

  /** A request that changed nothing leaves no record. */
  async remember(answer: Answer): Promise<void> {
    if (!this.#isClaimed) return;
    const sealed = this.#cipher.seal(this.#owner, JSON.stringify(answer));
    await this.#environment.store.write(({ access }) => access.requests.setAnswer(this.#keyHash, sealed));
  }
}

function answerMissing(): Refusal {
  const message =
    "The server has acted on this request, but has no answer to it: it is still at work, or was interrupted. Check the result before you send it anew.";
  return new Refusal("conflict", "answer_missing", message);
}
