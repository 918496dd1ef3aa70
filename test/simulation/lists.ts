// Random calls and paged requests, and the pages that answer those.

const FIRST_PAGE = "https://example.com/list";
const WAYS_TO_PAGE = [
  { while: "response.body.next != null", query: { page: "{{ response.body.next }}" } },
  { url: "{{ response.body.link }}" },
  {},
];

/** The only result in use. */
export const RESULT = { result: { data: "{{ trigger.data }}" } };

/** The id of the step whose list a field reads, if it reads one. */
export const sourceOf = (field) => (typeof field === "string" ? /steps\.(\w+)/.exec(field)?.[1] : undefined);

/** Steps to go in a row, the first at `index`: a paged request, a call, or one that feeds the other, and a log of the list. */
export function randomListSteps(dice, { index, callees, keys, request, span }) {
  const steps = [];
  const listOfLast = (field) => `{{ steps.step${index + steps.length - 1}.${field} }}`;
  if (callees.length === 0 || dice.chance(0.3)) {
    // A step forgets its attempts after twenty.
    const url = `${FIRST_PAGE}?last=${dice.chance(0.04) ? 22 : dice.between(1, 4)}`;
    steps.push({ ...request, url, pages: { items: "response.body.items", ...dice.pick(WAYS_TO_PAGE) } });
    if (callees.length === 0) return steps;
  }
  const written = Array.from({ length: dice.pick([0, 1, 2, 3, 3, 5]) }, (_, n) => ({ n, about: dice.pick(keys) }));
  const each = steps.length > 0 ? listOfLast("items") : dice.chance(0.7) ? written : undefined;
  const waits = dice.chance(0.8);
  steps.push({
    type: "call",
    automation: dice.pick(callees),
    ...(each
      ? {
          each,
          ...dice.maybe(0.85, { key: "{{ item.about }}" }),
          ...dice.maybe(0.5, { concurrency: dice.between(1, 2) }),
        }
      : { ...dice.maybe(0.5, { key: dice.pick(keys) }), ...dice.maybe(0.5, { data: { n: 1 } }) }),
    ...(waits ? dice.maybe(0.4, { timeout: `${span()}ms` }) : { wait: false }),
  });
  if (each && waits && dice.chance(0.5)) steps.push({ type: "log", message: listOfLast("results") });
  return steps;
}

export const urlOfPage = (first, page) => (page === 1 ? first : `${first}&page=${page}`);

/** Undefined unless the request is for a page. Its items tell which request they came from. */
export function randomPage(dice, { url, request, keys }) {
  if (!url?.startsWith(FIRST_PAGE)) return undefined;
  const { searchParams } = new URL(url);
  const [page, last] = [Number(searchParams.get("page") ?? 1), Number(searchParams.get("last"))];
  const items = Array.from({ length: dice.between(0, last > 4 ? 1 : 2) }, (_, n) => ({
    n,
    about: dice.pick(keys),
    request,
  }));
  const link = page < last ? urlOfPage(`${FIRST_PAGE}?last=${last}`, page + 1) : "";
  return {
    headers: link ? { link: `<${link}>; rel="next"` } : {},
    body: { items, link, next: link ? page + 1 : null },
  };
}
