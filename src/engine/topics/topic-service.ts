import { countCharacters } from "../../core/characters.ts";
import { OWN_EVENTS } from "../../core/event/event.ts";
import { LIMITS } from "../../core/limits.ts";
import { Refusal } from "../../core/problem.ts";
import type { TopicSettings } from "../../core/topics/topic.ts";
import { quote } from "../../core/wording.ts";
import type { Recipient, RecipientName } from "../../store/recipients.ts";
import type { StoredResource } from "../../store/resources.ts";
import type { Audit } from "../../store/store.ts";
import type { Batch } from "../commit/batch.ts";
import type { BatchWriter } from "../commit/batch-writer.ts";
import type { Environment } from "../environment.ts";
import { BELFRY } from "../events/outbox.ts";
import type { Expectation } from "../expectation.ts";
import { LinkKey, tokenHashOf } from "../links/link-key.ts";
import { deleteResource, saveResource } from "../resources/resources.ts";
import { hasOptedOut, recipientNamed } from "./recipient-set.ts";
/** What an unsubscribe page shows. */
export interface Subscription {
  title: string;
  language: string | null;
  isOptedOut: boolean;
}

export interface TopicAddress {
  workspaceId: number;
  topic: string;
  /** In its standard spelling. */
  address: string;
}

/** A workspace's topics, and who has opted out of them. */
export class TopicService {
  readonly #environment: Environment;
  readonly #writer: BatchWriter;

  constructor(environment: Environment, writer: BatchWriter) {
    this.#environment = environment;
    this.#writer = writer;
  }

  set(
    workspaceId: number,
    name: string,
    plain: TopicSettings,
    expected?: Expectation,
    audit?: Audit,
  ): Promise<StoredResource> {
    const { store, clock } = this.#environment;
    const content = { workspaceId, kind: "topic", name, plain, sealed: null } as const;
    return store.write((transaction) => saveResource(transaction, content, clock.now(), expected), audit);
  }

  /** Its opt-outs stay, and hold again for a new topic with its name. */
  delete(workspaceId: number, name: string, audit?: Audit): Promise<void> {
    return deleteResource(this.#environment.store, { workspaceId, kind: "topic", name }, audit);
  }

  async findOptOut({ workspaceId, topic, address }: TopicAddress): Promise<Recipient | undefined> {
    const key = await LinkKey.read(this.#environment, workspaceId);
    return this.#optOutOf(
      key ? recipientNamed(key, workspaceId, topic, address) : { id: "", workspaceId, topic, address },
    );
  }

  /** For a test of a step, which is really sent. */
  async assertSubscribed(recipient: TopicAddress): Promise<void> {
    if ((await this.findOptOut(recipient)) === undefined) return;
    const message = `${recipient.address} has opted out of the topic ${quote(recipient.topic)}. Test with another recipient.`;
    throw new Refusal("conflict", "opted_out", message);
  }

  setOptOut(
    { workspaceId, topic, address }: TopicAddress,
    isOptedOut: boolean,
    audit?: Audit<Recipient>,
  ): Promise<Recipient> {
    return this.#writer.serve((batch) => {
      const name = recipientNamed(batch.links.keyOf(workspaceId), workspaceId, topic, address);
      const recipient = change(batch, name, isOptedOut, "api");
      if (audit) batch.audit((transaction) => audit(transaction, recipient));
      return recipient;
    });
  }

  /** For an unsubscribe page. With `isOptedOut` it makes that so. Undefined if no recipient has the token. */
  async subscription(token: string, isOptedOut?: boolean): Promise<Subscription | undefined> {
    const { recipients, resources } = this.#environment.store.read;
    const found = await recipients.find(tokenHashOf(token));
    if (found === undefined) return undefined;
    if (isOptedOut !== undefined) await this.#writer.serve((batch) => change(batch, found, isOptedOut, "link"));
    const settings = (await resources.find(found.workspaceId, "topic", found.topic))?.plain as
      | TopicSettings
      | undefined;
    return {
      title: settings?.title ?? found.topic,
      language: found.language,
      isOptedOut: isOptedOut ?? (await this.#optOutOf(found)) !== undefined,
    };
  }

  async #optOutOf(name: RecipientName): Promise<Recipient | undefined> {
    const [rows] = await this.#environment.store.read.recipients.matching([name]);
    return rows?.find(hasOptedOut);
  }
}

function change(batch: Batch, name: RecipientName, isOptedOut: boolean, by: "link" | "api"): Recipient {
  const { recipient, isChange } = isOptedOut ? batch.recipients.optOut(name) : batch.recipients.optIn(name);
  // The row of an erased address has none, but the caller may have named it.
  const [{ workspaceId, topic, address }, { subject }] = [name, recipient];
  const type = isOptedOut ? OWN_EVENTS.optedOut : OWN_EVENTS.optedIn;
  // An address that is written with accents can be longer than a key once its domain is in ASCII.
  const key = address !== null && countCharacters(address) <= LIMITS.keyCharacters ? address : null;
  if (isChange)
    batch.events.emit({
      workspaceId,
      type,
      key,
      subject: subject ?? undefined,
      data: { topic, address, by },
      source: BELFRY,
      lineage: [],
    });
  return recipient;
}
