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
 * The server's key seals it once more, since a caller may have chosen a key that can be guessed.
 */
export class KeyedRequest {
  readonly #environment: AccessEnvironment;
  readonly #attempt = newId("attempt");
  readonly #workspaceId: number;
  readonly #keyHash: string;
  readonly #fingerprint: string;
  readonly #cipher: SecretCipher;
  #isClaimed = false;

  constructor(environment: AccessEnvironment, { caller, key, target, content }: RequestIdentity) {
    const { workspaceId, actor } = caller;
    const secret = JSON.stringify([workspaceId, actor.id, target, key]);
    const digest = (text: string): string => createHmac("sha256", secret).update(text).digest("hex");
    this.#environment = environment;
    this.#workspaceId = caller.workspaceId;
    this.#keyHash = digest("key");
    this.#fingerprint = digest(`content ${content}`);
    this.#cipher = new SecretCipher(secret);
  }

  /** Gives nothing unless another request has made the change. Throws if its answer cannot be given to this one. */
  async earlierAnswer(): Promise<Answer | undefined> {
    const { store, clock, keyring } = this.#environment;
    const first = await store.read.access.requests.find(this.#keyHash, clock.now());
    if (first === undefined || first.attempt === this.#attempt) return undefined;
    if (keyring.open(this.#ownerOf("fingerprint"), first.sealedFingerprint) !== this.#fingerprint) {
      const message = "This idempotency key was used for a request with other content. Use a new key.";
      throw new Refusal("conflict", "idempotency_key_reused", message);
    }
    const owner = this.#ownerOf("answer");
    const inner = first.sealedAnswer && keyring.open(owner, first.sealedAnswer);
    const answer = inner && this.#cipher.open(owner, inner);
    if (answer) return JSON.parse(answer);
    throw answerMissing();
  }

  /** Belongs in the transaction of the change, which it undoes if another request was first. */
  async claim(transaction: Transaction): Promise<void> {
    const { clock, keyring } = this.#environment;
    const { requests } = transaction.access;
    const now = clock.now();
    const sealedFingerprint = await keyring.seal(transaction, this.#ownerOf("fingerprint"), this.#fingerprint);
    const [keyHash, attempt] = [this.#keyHash, this.#attempt];
    const workspaceId = this.#workspaceId;
    await requests.add({ keyHash, workspaceId, attempt, sealedFingerprint, expiresAt: now + KEPT_MS }, now);
    if ((await requests.find(keyHash, now))?.attempt !== attempt) throw answerMissing();
    this.#isClaimed = true;
  }

  /** A request that changed nothing leaves no record. */
  async remember(answer: Answer): Promise<void> {
    if (!this.#isClaimed) return;
    const { store, keyring } = this.#environment;
    const owner = this.#ownerOf("answer");
    const inner = this.#cipher.seal(owner, JSON.stringify(answer));
    await store.write(async (transaction) =>
      transaction.access.requests.setAnswer(this.#keyHash, await keyring.seal(transaction, owner, inner)),
    );
  }

  /** The hash covers the workspace, which the row does not name. */
  #ownerOf(kind: "fingerprint" | "answer"): SealOwner {
    return { workspaceId: 0, kind, name: this.#keyHash };
  }
}

function answerMissing(): Refusal {
  const message =
    "The server has acted on this request, but has no answer to it: it is still at work, or was interrupted. Check the result before you send it anew.";
  return new Refusal("conflict", "answer_missing", message);
}
