import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../core/time/units.ts";
import type { Log } from "../engine/environment.ts";
import { StoreUnavailable } from "../store/store.ts";
import { StartFailure } from "./start-failure.ts";

const TRIES = 10;

/** For the writes of a start. A node may join just while another is frozen with the lock, or all are busy. */
export async function patiently<Result>(write: () => Promise<Result>): Promise<Result> {
  for (let tried = 1; ; tried++) {
    try {
      return await write();
    } catch (error) {
      if (!(error instanceof StoreUnavailable) || tried === TRIES) throw error;
      await sleep(SECOND / 2);
    }
  }
}

/** For a write that a start can do without. A full disk must not keep the server from serving reads, and from pruning. */
export async function ifPossible<Result>(
  log: Log,
  warning: string,
  write: () => Promise<Result>,
): Promise<Result | undefined> {
  try {
    return await patiently(write);
  } catch (error) {
    if (!(error instanceof StoreUnavailable || error instanceof StartFailure)) throw error;
    log.warn({ reason: error.message }, warning);
    return undefined;
  }
}
