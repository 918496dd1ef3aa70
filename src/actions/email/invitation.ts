// Writes an invitation as iTIP has it (RFC 5546).
import ICAL from "ical.js";
import type { Mailbox } from "../../core/steps/email/address.ts";
import type { Invitation } from "../../core/steps/email/invitation.ts";

// The library does not count the space that begins a folded line, and a line has 75 bytes at most.
ICAL.foldLength = 74;

export interface Parties {
  organizer: Mailbox;
  attendees: Mailbox[];
}

export function methodOf({ cancelled }: Invitation): string {
  return cancelled ? "CANCEL" : "REQUEST";
}

export function writeInvitation(invitation: Invitation, sequence: number, date: string, parties: Parties): string {
  const { uid, title, starts_at, ends_at, location, description, cancelled } = invitation;
  const asked = { role: "REQ-PARTICIPANT", partstat: "NEEDS-ACTION", rsvp: "TRUE" };
  const event = [
    ...texts({ uid, summary: title, location, description, status: cancelled ? "CANCELLED" : "CONFIRMED" }),
    ["sequence", {}, "integer", sequence],
    time("dtstamp", date),
    time("dtstart", starts_at),
    time("dtend", ends_at),
    party("organizer", parties.organizer),
    ...parties.attendees.map((each) => party("attendee", each, asked)),
  ];
  const head = texts({ version: "2.0", prodid: "-//Belfry//Belfry//EN", method: methodOf(invitation) });
  return ICAL.stringify(["vcalendar", head, [["vevent", event, []]]]);
}

/** The library escapes a line feed, and would let any other control character through. */
function texts(values: Record<string, string | undefined>): unknown[] {
  return Object.entries(values).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, {}, "text", value.replace(/\r\n?/g, "\n").replace(/[^\P{Cc}\n\t]/gu, "")]],
  );
}

function time(name: string, instant: string): unknown[] {
  return [name, {}, "date-time", instant.replace(/\.\d+Z$/, "Z")];
}

function party(role: string, { name, address }: Mailbox, parameters = {}): unknown[] {
  return [role, { ...(name && { cn: name }), ...parameters }, "cal-address", `mailto:${address}`];
}
