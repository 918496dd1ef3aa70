// The links that runs have sent. They go with their run, which is kept for as long as they last.

import type { Link, LinkAnswer } from "../core/links/addresses.ts";
import type { Instant } from "../core/time/units.ts";

export interface RunLink extends Link {
  /** The token itself is not stored. */
  tokenHash: string;
  workspaceId: number;
  runId: string;
  /** All links of one step are one question. */
  step: string;
  language: string | null;
  expiresAt: Instant;
}

export type LinkQuestion = Pick<RunLink, "runId" | "step">;

export interface RunLinkReads {
  find(tokenHash: string): Promise<RunLink | undefined>;
  answers(questions: LinkQuestion[]): Promise<(LinkAnswer | undefined)[]>;
}

export interface RunLinkWrites {
  /** One that is stored already only gets its new end. */
  add(links: RunLink[]): Promise<void>;
  /** The caller holds the run's row, and has seen that the question has no answer. */
  answer(tokenHash: string, answer: LinkAnswer): Promise<void>;
}
