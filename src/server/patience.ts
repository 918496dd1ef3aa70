import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../core/time/units.ts";
import { StoreUnavailable } from "../store/store.ts";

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
