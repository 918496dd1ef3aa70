// An attachment's `calendar`: one event, which a later mail with the same `uid` updates.
import { z } from "zod";
import { expectType } from "../../expression/condition.ts";
import type { Scope } from "../../expression/expression.ts";
import { Mappable, mappable, readText, text } from "../../expression/fields.ts";
import { Template } from "../../expression/template.ts";
import { LIMITS } from "../../limits.ts";
import { InvalidValue } from "../../problem.ts";
import { field, orReport, withRules } from "../../schema/fields.ts";
import { invalidField } from "../../schema/readers.ts";
import { formatInstant, parseTimestamp } from "../../time/timestamp.ts";
import { type Instant, SECOND } from "../../time/units.ts";
import { quote } from "../../wording.ts";
import { oneLine } from "./address.ts";

export type Invitation = {
  uid: string;
  title: string;
  starts_at: string;
  ends_at: string;
  location?: string;
  description?: string;
  cancelled: boolean;
};

/** Counted from here, the seconds fit the 31 bits of a sequence number until 2088. */
const SEQUENCE_EPOCH = Date.UTC(2020, 0);

const cancelledField = field({ type: ["boolean", "string"] }, (value): Template => {
  const template = readText(typeof value === "string" ? value.trim() : value);
  if (template.sole) expectType(template.sole, "bool");
  if (template.literal !== undefined) readCancelled(template.literal);
  return template;
});

export const invitationField = withRules(
  z.strictObject({
    uid: text.describe("Names the event. A later mail with the same one updates it."),
    title: text,
    starts_at: mappable("timestamp", parseTimestamp),
    ends_at: mappable("timestamp", parseTimestamp),
    location: text.optional(),
    description: text.optional(),
    cancelled: cancelledField.optional().describe("Takes the event out of the calendar."),
  }),
  ({ uid, starts_at, ends_at }, report) => {
    const [start, end] = [starts_at, ends_at].map((time) => (time instanceof Mappable ? time.fixed : undefined));
    if (start !== undefined && end !== undefined) orReport(["ends_at"], report, () => assertInOrder(start, end));
    if (uid instanceof Template && uid.literal !== undefined)
      orReport(["uid"], report, () => readUid(uid.literal as string));
  },
);

export function renderInvitation(fields: z.output<typeof invitationField>, scope: Scope): Invitation {
  const [start, end] = [fields.starts_at.resolve(scope), fields.ends_at.resolve(scope)];
  assertInOrder(start, end);
  const location = oneLine(fields.location?.text(scope) ?? "");
  const description = fields.description?.text(scope).trim();
  return {
    uid: readUid(fields.uid.wholeText(scope, "an invitation's uid")),
    title: oneLine(fields.title.text(scope)),
    starts_at: formatInstant(start),
    ends_at: formatInstant(end),
    ...(location && { location }),
    ...(description && { description }),
    cancelled: readCancelled(fields.cancelled?.text(scope) || "false"),
  };
}

/** The least sequence number of an invitation made at this time. It grows even when the earlier ones are forgotten. */
export function sequenceAt(instant: Instant): number {
  return Math.max(0, Math.floor((instant - SEQUENCE_EPOCH) / SECOND));
}

function readUid(written: string): string {
  if (written !== "" && written.length <= LIMITS.keyCharacters && oneLine(written) === written) return written;
  throw invalidField(`A uid is one line of text, 1 to ${LIMITS.keyCharacters} characters long, not ${quote(written)}.`);
}

function readCancelled(written: string): boolean {
  if (written === "true" || written === "false") return written === "true";
  throw invalidField(`"cancelled" is true or false, not ${quote(written)}. Map a condition in {{ }}.`);
}

/** A calendar keeps whole seconds. */
function assertInOrder(start: Instant, end: Instant): void {
  if (Math.floor(end / SECOND) > Math.floor(start / SECOND)) return;
  const message = `The event must end after its start, ${formatInstant(start)}, and not at ${formatInstant(end)}.`;
  throw new InvalidValue("invalid_timestamp", message);
}
