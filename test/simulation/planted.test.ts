// Faults in calls, pages, a connection's limits, links, caps and upgrades, each of which its oracle must find.

import { afterAll, afterEach, expect, test, vi } from "vitest";
import { Sender } from "../../src/engine/attempts/sender.ts";
import { CallSet } from "../../src/engine/calls/call-set.ts";
import { Catalog } from "../../src/engine/commit/catalog.ts";
import { LinkSet } from "../../src/engine/links/link-set.ts";
import { RecipientSet } from "../../src/engine/topics/recipient-set.ts";
import { SqlLists } from "../../src/store/sql/lists.ts";
import { SqlQueues } from "../../src/store/sql/queues.ts";
import { SqlWatches } from "../../src/store/sql/watches.ts";
import { failsWith, PATIENT } from "./simulate.ts";
import { SqliteDatabase } from "./sqlite-database.ts";
import { World } from "./world.ts";

const database = new SqliteDatabase();
afterAll(() => database.remove());
afterEach(() => vi.restoreAllMocks());

/** Gives a method another first argument. */
function distort({ prototype }, name, change) {
  const method = prototype[name];
  vi.spyOn(prototype, name).mockImplementation(function (first, ...rest) {
    return method.call(this, change(first), ...rest);
  });
}

const distortCalls = (change) => distort(CallSet, "put", (call) => ({ ...call, ...change(call) }));
const withoutPaging = ({ progress, ...run }) => ({
  ...run,
  progress: { ...progress, step: { ...progress.step, paging: undefined } },
});

function forgetConnectionStarts() {
  const { noteActions } = SqlWatches.prototype;
  vi.spyOn(SqlWatches.prototype, "noteActions").mockImplementation(function (starts) {
    return noteActions.call(
      this,
      starts.filter(({ window }) => typeof window.id === "number"),
    );
  });
}

const onFirstVersion = (run) => ({ ...run, version: run.progress?.upgrades?.[0].from ?? run.version });

/** Each with a seed that is known to find it. The search goes on from there, in case a change has moved it. */
const IN_LISTS = [
  ["the cursor is not stored", 3, /has a second turn/, () => distortCalls(() => ({ cursor: 0 }))],
  ["concurrency is ignored", 3, /one too many for the call/, () => distortCalls(() => ({ concurrency: 100 }))],
  [
    "active children are not counted",
    3,
    /ended before item/,
    () => distortCalls(({ tally }) => ({ tally: { ...tally, active: 0 } })),
  ],
  ["children are not stopped", 9, /The stop of \w+ is overdue/, () => distortCalls(() => ({ sweepFrom: null }))],
  [
    "children do not tell their end",
    9,
    /The end of the call .* is overdue/,
    () => vi.spyOn(CallSet.prototype, "tell").mockReturnValue(),
  ],
  ["the first page is sent again", 6, /Page 2 .* was sent with the key/, () => distort(Sender, "send", withoutPaging)],
  [
    "later pages are stored empty",
    93,
    /is not the items of its pages/,
    () =>
      distort(SqlLists, "add", (parts) =>
        parts.map((part) => (part.from > 0 && part.items[0].request ? { ...part, items: [] } : part)),
      ),
  ],
];

const IN_LIMITS = [
  [
    "attempts in flight are not counted",
    5,
    /messages go through \S+, and the cap is/,
    () => vi.spyOn(SqlQueues.prototype, "countInFlight").mockResolvedValue(0),
  ],
  ["starts are not stored", 120, /within its rate's period/, forgetConnectionStarts],
  [
    "a Retry-After is not stored",
    27,
    /before a Retry-After was over/,
    () => vi.spyOn(SqlWatches.prototype, "hold").mockResolvedValue(),
  ],
];

const IN_MESSAGES = [
  [
    "two answers at once both count",
    19,
    /has a second answer/,
    () => vi.spyOn(LinkSet.prototype, "answerTo").mockReturnValue(),
  ],
  [
    "a message is not counted",
    4,
    /one too many for the cap/,
    () => vi.spyOn(RecipientSet.prototype, "count").mockReturnValue(),
  ],
];

const IN_UPGRADES = [
  ["an upgraded run keeps its old steps", 2, /sends the content/, () => distort(Catalog, "contextOf", onFirstVersion)],
];

test.runIf(!process.env.SEEDS).each([...IN_LISTS, ...IN_LIMITS, ...IN_MESSAGES, ...IN_UPGRADES])(
  "finds the planted fault that %s",
  PATIENT,
  async (fault, from, finding, plant) => {
    plant();
    const needsLists = IN_LISTS.some(([each]) => each === fault);
    const needsMessages = IN_MESSAGES.some(([each]) => each === fault);
    const needsUpgrades = IN_UPGRADES.some(([each]) => each === fault);
    const isFoundBy = (seed) =>
      (!needsLists || new World(seed, database).hasLists) &&
      (!needsMessages || new World(seed, database).hasMessages) &&
      (!needsUpgrades || new World(seed, database).hasUpgrades) &&
      failsWith(finding, seed, database);
    let seed = from;
    while (!(await isFoundBy(seed))) expect(++seed).toBeLessThan(from + 100);
  },
);
