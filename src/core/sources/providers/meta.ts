import type { JsonObject } from "../../json.ts";
import { canonicalJson } from "../../json.ts";
import { plainReply } from "../post.ts";
import type { DefaultEvent, Provider } from "../provider.ts";
import { bodyHmac } from "../schemes.ts";
import { digestOf, fieldsOf, firstText, instantOf, joinedId, listOf } from "../values.ts";

export const meta: Provider = {
  label: "Meta",
  secretHint: "The app secret.",
  scheme: bodyHmac("X-Hub-Signature-256"),
  verifyTokenParameter: "hub.verify_token",
  handshake: ({ method, query }) =>
    method !== "POST" && query["hub.mode"] === "subscribe"
      ? plainReply(firstText(query["hub.challenge"]) ?? "")
      : undefined,
  // Instagram's documents show a list of such bodies.
  items: (body) =>
    [body]
      .flat()
      .flatMap((each) => listOf(fieldsOf(each).entry))
      .map(fieldsOf)
      .flatMap(changesIn),
  event(item): DefaultEvent {
    const value = fieldsOf(item.value);
    const message = fieldsOf(listOf(value.messages)[0]);
    const status = fieldsOf(listOf(value.statuses)[0]);
    const report = joinedId(status.id, status.status);
    // Without a time in them, two changes that are alike may still be two.
    const hasTime = Boolean(item.time) || canonicalJson(value).includes('"timestamp":');
    const ofMember = joinedId(report, status.recipient_participant_id);
    return {
      name: firstText(item.field),
      // Meta repeats a post that failed, and most changes have no id.
      id:
        firstText(message.id, ofMember, report, fieldsOf(value.message).mid) ?? (hasTime ? digestOf(item) : undefined),
      key: firstText(message.from, message.from_user_id, status.id, fieldsOf(value.sender).id, item.id),
      occurredAt: instantOf(message.timestamp ?? status.timestamp ?? value.timestamp ?? item.time),
      data: item.value ?? item,
    };
  },
};

/** Each has its entry's `id` and `time`, a `field` and a `value`. */
function changesIn(entry: JsonObject): JsonObject[] {
  const { id = null, time = null } = entry;
  const changes = [
    ...listOf(entry.changes).map(fieldsOf).flatMap(oneByOne),
    // With Instagram's own login, the entry itself is the change.
    ...(entry.field ? [{ field: entry.field, value: entry.value ?? null }] : []),
    ...listOf(entry.messaging).map((value) => ({ field: "messaging", value })),
    ...listOf(entry.standby).map((value) => ({ field: "standby", value })),
    ...listOf(entry.changed_fields).map((field) => ({ field })),
  ];
  return changes.map((change) => ({ id, time, ...change }));
}

/** One change from WhatsApp can hold the messages of several people, and reports on several messages. */
function oneByOne(change: JsonObject): JsonObject[] {
  const { messages, statuses, ...shared } = fieldsOf(change.value);
  const parts: JsonObject[] = [
    ...listOf(messages).map((message) => ({
      ...change,
      value: { ...shared, ...contactsOf(shared, fieldsOf(message)), messages: [message] },
    })),
    ...listOf(statuses).map((status) => ({ field: "statuses", value: { ...shared, statuses: [status] } })),
  ];
  return parts.length > 0 ? parts : [change];
}

/** Only the sender's, where the change names several. */
function contactsOf({ contacts }: JsonObject, { from, from_user_id }: JsonObject): JsonObject {
  const isSender = ({ wa_id, user_id }: JsonObject): boolean => (from ? wa_id === from : user_id === from_user_id);
  return listOf(contacts).length > 1 ? { contacts: listOf(contacts).map(fieldsOf).filter(isSender) } : {};
}
