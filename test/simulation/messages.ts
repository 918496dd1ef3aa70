// Mails with links and a topic, and what their recipients do.

import { FIRST_WORKSPACE_ID as WORKSPACE } from "../../src/store/store.ts";

export const PUBLIC_URL = "https://belfry.test";
export const TOPIC = "news";
const SPELLINGS = ["ada@example.org", "Ada <ADA@Example.org>", "bo@example.org"];

/** By label. Waits hear "paid", `cancel_on` hears "dropped", and triggers hear "ordered". */
export const LINKS = {
  yes: { type: "paid", data: { n: 1, about: "a" } },
  no: { type: "paid", data: { n: 0, about: "a" } },
  drop: { type: "dropped", data: { n: 1, about: "b" } },
  more: { type: "ordered", data: { n: 2, about: "c" } },
};

export const addressOf = (to) => /[\w.@]+(?=>?$)/.exec(to)[0].toLowerCase();
export const withoutTokens = (text) => text.replace(/(\/[lu]\/)[\w*-]{22}/g, "$1");

/** The subject of a mail has each of its links after that link's label. */
export const linksIn = ({ subject = "" }) =>
  [...subject.matchAll(/(\w+)=\S+\/l\/(\S+)/g)].map(([, label, token]) => ({ label, token }));

/** Most flows begin with a mail, and many then wait for its answer. */
export function addMessageSteps(steps, dice, newStep) {
  if (dice.chance(0.8)) {
    const { key: _key, ...wait } = newStep("wait");
    steps.unshift({ id: "ask", ...newStep("mail") }, ...(dice.chance(0.7) ? [{ id: "answer", ...wait }] : []));
  }
  for (const step of steps.filter(({ type }) => type === "email")) {
    const labels = Object.keys(LINKS).filter((label) => dice.chance(label === "yes" ? 0.8 : 0.4));
    const call = (label) => `link("${LINKS[label].type}", ${JSON.stringify(LINKS[label].data)}, "${label}")`;
    step.subject = ["Hi", ...labels.map((label) => `${label}={{ ${call(label)} }}`)].join(" ");
    Object.assign(step, dice.maybe(0.6, { topic: TOPIC, to: dice.pick(SPELLINGS) }));
  }
}

/** What the people do who have got `mails`. Two of them often click at once. */
export function recipientRequests(dice, mails, world) {
  const mail = dice.pick(mails.slice(dice.chance(0.8) ? -3 : 0));
  const links = mail ? linksIn(mail) : [];
  if (links.length > 0 && dice.chance(0.75))
    return Array.from({ length: dice.pick([1, 1, 2]) }, () => ({ type: "use", ...dice.pick(links) }));
  const token = mail?.unsubscribe_url?.split("/").at(-1);
  const address = addressOf(token ? mail.to : dice.pick(SPELLINGS));
  // The event of an erased address's link does not say whose it is, which the oracle needs to know.
  return [{ type: "optOut", address, token: world.hasErasures ? undefined : token, isOptedOut: dice.chance(0.5) }];
}

export const MESSAGE_CALLS = {
  topic: ({ topics }, { cap }) => topics.set(WORKSPACE, TOPIC, { title: "News", cap }),
  use: ({ links }, { token }) => links.use(token),
  optOut: ({ topics }, { address, token, isOptedOut }) =>
    token
      ? topics.subscription(token, isOptedOut)
      : topics.setOptOut({ workspaceId: WORKSPACE, topic: TOPIC, address }, isOptedOut),
};
