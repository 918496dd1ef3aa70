// What a topic knows of each address that it has written to, or that has opted out. No run is needed for it.

import type { Instant } from "../core/time/units.ts";
import type { SentMessages } from "../core/topics/topic.ts";
import type { Page, PageRequest } from "./page.ts";

export interface Recipient {
  /** The hash of its unsubscribe token, and so a keyed hash of the workspace, the topic and the address. */
  id: string;
  workspaceId: number;
  topic: string;
  /** Null once it has been erased. The opt-out and the cap hold all the same. */
  address: string | null;
  /** These two are of its last message that had one. */
  subject: string | null;
  language: string | null;
  optedOutAt: Instant | null;
  /** What a cap may count. */
  sent: SentMessages;
}

export type RecipientName = Pick<Recipient, "id" | "workspaceId" | "topic" | "address">;
export type OptOutCursor = [optedOutAt: Instant, id: string];

export interface RecipientReads {
  find(id: string): Promise<Recipient | undefined>;
  /** For each, the rows with its id or its address. An address has a second only after the workspace's link key was lost. */
  matching(names: RecipientName[]): Promise<Recipient[][]>;
  optOuts(workspaceId: number, topic: string, page: PageRequest<OptOutCursor>): Promise<Page<Recipient, OptOutCursor>>;
}

export interface RecipientWrites {
  save(recipients: Recipient[]): Promise<void>;
  /** Leaves only the hashes of a subject's addresses, and of some more in their standard spelling, in every topic. */
  erase(workspaceId: number, subject: string, addresses: string[]): Promise<void>;
}
