import { isDeepStrictEqual } from "node:util";
import { keyOf, stepKeyOf } from "../endpoints.ts";
import { urlOfPage } from "../lists.ts";
import { demand } from "./demand.ts";
import { attemptsOf } from "./timing.ts";

/** A step takes each page once and in order, with one key and content for all its attempts. Its list is those pages' items. */
export class Pages {
  #world;
  /** By the key of the first page. */
  #fetches = new Map();

  constructor(world) {
    this.#world = world;
  }

  /** Undefined unless the step has taken its last page. */
  itemsOf(run, stepId) {
    const fetch = this.#fetches.get(`${run.id}:${stepId}`);
    return fetch?.isComplete ? fetch.items : undefined;
  }

  runChanged({ run, records }, { node }) {
    for (const { record, step, earlier, isFinished } of records) {
      if (step.pages === undefined || record.attempts.length === 0) continue;
      const key = `${run.id}:${record.id}`;
      if (!this.#fetches.has(key)) this.#fetches.set(key, { key, run, taken: 0, items: [], claims: [] });
      const fetch = this.#fetches.get(key);
      fetch.record = record;
      if (attemptsOf(record) > fetch.claims.length) {
        demand(!fetch.isComplete, () => `${key} goes on after its last page.`);
        const page = fetch.taken + 1;
        if (page > 1 && fetch.claims.at(-1).page === page) this.#world.note("later page tried again");
        fetch.claims.push({ node, page });
      }
      if (earlier?.attempts.at(-1)?.status === "running" && record.attempts.at(-1).status === "succeeded") take(fetch);
      const hasSucceeded = isFinished && record.status === "succeeded";
      demand(
        hasSucceeded === (fetch.isComplete ?? false),
        () => `${key} is ${record.status} after page ${fetch.taken}.`,
      );
      if (!hasSucceeded) continue;
      const output = { count: fetch.items.length, pages: fetch.taken };
      demand(isDeepStrictEqual(record.output, output), () => `${key} gives ${JSON.stringify(record.output)}.`);
      this.#world.note("last page taken");
    }
  }

  sent({ node, input, body }) {
    const fetch = this.#fetches.get(stepKeyOf(input));
    if (fetch === undefined) return;
    const claim = fetch.claims.findLast((each) => each.node === node);
    const { page } = claim;
    const first = fetch.record.input;
    const key = page === 1 ? fetch.key : `${fetch.key}:${page}`;
    demand(keyOf(input) === key, () => `Page ${page} of ${fetch.key} was sent with the key ${keyOf(input)}.`);
    const headers = Object.entries(first.headers).map(([name, value]) => [name, value === fetch.key ? key : value]);
    const expected = { ...first, url: urlOfPage(first.url, page), headers: Object.fromEntries(headers) };
    demand(isDeepStrictEqual(input, expected), () => `Page ${page} of ${fetch.key} is ${JSON.stringify(input)}.`);
    claim.body = body;
  }

  async finish({ lists }) {
    for (const { key, run, record, items, isComplete } of this.#fetches.values()) {
      if (!isComplete || run.isRemoved || this.#world.mayBePruned(run.state.finishedAt)) continue;
      const stored = await lists.read(run.id, record.list);
      demand(isDeepStrictEqual(stored, items), () => `The list of ${key} is not the items of its pages.`);
    }
  }
}

function take(fetch) {
  const { body } = fetch.claims.at(-1);
  fetch.taken++;
  fetch.items.push(...body.items);
  fetch.isComplete = body.next === null;
}
