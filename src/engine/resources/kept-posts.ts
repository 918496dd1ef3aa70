import { randomBytes } from "node:crypto";
import { LIMITS } from "../../core/limits.ts";
import { Refusal } from "../../core/problem.ts";
import type { Instant } from "../../core/time/units.ts";
import { quote } from "../../core/wording.ts";
import type { KeptPost, PostResult } from "../../store/posts.ts";
import type { SealOwner } from "../../store/secret-cipher.ts";
import type { StoredSource } from "../../store/sources.ts";
import type { Transaction } from "../../store/store.ts";
import type { Environment } from "../environment.ts";

/** A request to a source, as it came. */
export interface Arrival {
  method: string;
  receivedAt: Instant;
  /** Where the sender reached this server, and what followed the source's address there, such as a query. */
  origin: string;
  urlEnd: string;
  headers: Record<string, string>;
  /** By header, for the credentials that were taken out of a kept post. A token can be checked against them. */
  tokenDigests: Record<string, string[]>;
  /** Null if it was too large to be read. */
  body: Buffer | null;
}

export interface OpenPost {
  post: KeptPost;
  arrival: Arrival;
}

const ROOM = { posts: LIMITS.postsKept, bytes: LIMITS.postBytesKept };

/** Keeps the latest posts to each source, since the sender's own log is often out of reach. */
export class KeptPosts {
  readonly #environment: Environment;
  /** By source. Posts that come during one write share the next, so a flood costs few writes. */
  #waiting = new Map<string, OpenPost[]>();
  #nextWrite: Promise<void> | undefined;

  constructor(environment: Environment) {
    this.#environment = environment;
  }

  /** Never rejects: a post's answer does not depend on its being kept. */
  keep({ workspaceId, name }: StoredSource, arrival: Arrival, result: PostResult): Promise<void> {
    const { method, receivedAt, body } = arrival;
    const id = `post_${randomBytes(10).toString("hex")}`;
    const post = { id, workspaceId, source: name, receivedAt, method, bytes: body?.length ?? null, ...result };
    const line = `${workspaceId} ${name}`;
    this.#waiting.set(line, newestThatFit([...(this.#waiting.get(line) ?? []), { post, arrival }]));
    this.#nextWrite ??= this.#write();
    return this.#nextWrite;
  }

  async open(workspaceId: number, source: string, id: string): Promise<OpenPost> {
    const found = await this.#environment.store.read.posts.find(workspaceId, source, id);
    const text = found && this.#environment.keyring.open(ownerOf(found), found.sealed);
    if (!found || !text) {
      const message = `This source has no post ${quote(id)}. Only the latest are kept, for ${LIMITS.postDaysKept} days.`;
      throw new Refusal("not_found", "post_not_found", message);
    }
    const { body, ...rest } = JSON.parse(text);
    return { post: found, arrival: { ...rest, body: body === null ? null : Buffer.from(body, "base64") } };
  }

  async #write(): Promise<void> {
    const { store, log } = this.#environment;
    let lines: OpenPost[][] | undefined;
    const take = (): OpenPost[][] => {
      if (lines) return lines;
      lines = [...this.#waiting.values()];
      this.#waiting = new Map();
      this.#nextWrite = undefined;
      return lines;
    };
    try {
      await store.write(async (transaction) => {
        for (const line of take()) await this.#store(transaction, line);
      });
    } catch (err) {
      log.warn({ err, posts: take().flat().length }, "Posts to webhook sources could not be kept.");
    }
  }

  async #store(transaction: Transaction, line: OpenPost[]): Promise<void> {
    const { sources, posts, erasure } = transaction;
    const { workspaceId, source: name } = (line[0] as OpenPost).post;
    const source = await sources.find(workspaceId, name);
    if (!source) return;
    for (const { post, arrival } of line) {
      // A sender's retry must not bring back what was erased.
      const repeated = post.repeatedIds?.map((id) => ({ workspaceId, id })) ?? [];
      if (repeated.length > 0 && (await erasure.isAnyErased(repeated))) continue;
      const text = JSON.stringify({ ...arrival, body: arrival.body?.toString("base64") ?? null });
      await posts.add({ ...post, sealed: await this.#environment.keyring.seal(transaction, ownerOf(post), text) });
    }
    await posts.trim(workspaceId, name, ROOM);
    const refused = line.findLast(({ post }) => post.reason)?.post;
    if (refused?.reason) await sources.save({ ...source, lastRefusal: { at: refused.receivedAt, ...refused.reason } });
  }
}

function ownerOf({ workspaceId, id }: KeptPost): SealOwner {
  return { workspaceId, kind: "post", name: id };
}

/** The store would drop the others at once, so they need neither memory nor a write. */
function newestThatFit(line: OpenPost[]): OpenPost[] {
  const [refused, others] = [{ ...ROOM }, { ...ROOM }];
  const fits = ({ post }: OpenPost): boolean => {
    const room = post.outcome === "refused" ? refused : others;
    room.bytes -= post.bytes ?? 0;
    return --room.posts >= 0 && room.bytes >= 0;
  };
  return line.toReversed().filter(fits).reverse();
}
