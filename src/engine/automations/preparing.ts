// Checks and YAML are too slow for a transaction. They are done before it, and again if what they read has changed.
import type { Written } from "../../core/automation/written.ts";
import type { JsonObject } from "../../core/json.ts";
import { Refusal } from "../../core/problem.ts";
import type { Given } from "./drafts.ts";

const TRIES = 10;

/** A transaction throws it if what was prepared for it is out of date. */
export class DraftMoved extends Refusal {
  constructor() {
    super("conflict", "draft_changed", "The draft keeps being changed by others. Try again.");
  }
}

export async function retryIfDraftMoved<Result>(change: () => Promise<Result>): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await change();
    } catch (error) {
      if (!(error instanceof DraftMoved) || tries === TRIES) throw error;
    }
  }
}

/** The stored texts whose comments may be kept, the preferred one first. */
type Earlier = (Written | undefined)[];

/** The transaction calls it with the earlier texts as it finds them. */
export type PreparedText = (earlier: Earlier) => Written;

export async function prepareText(
  { yamlOf }: Given,
  definition: JsonObject,
  readEarlier: () => Promise<Earlier>,
): Promise<PreparedText> {
  let seen: Earlier | undefined;
  const yaml = await yamlOf?.(definition, async () => {
    seen = await readEarlier();
    return seen.filter((each) => each !== undefined);
  });
  return (earlier) => {
    if (seen?.some((each, index) => (each?.yaml ?? null) !== (earlier[index]?.yaml ?? null))) throw new DraftMoved();
    return { definition, yaml: yaml ?? null };
  };
}
