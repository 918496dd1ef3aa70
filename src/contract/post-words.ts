import { formatCount } from "../core/limits.ts";
import { quote } from "../core/wording.ts";
import type { PostPreviewView, PostView } from "./posts.ts";

export function postInWords({ outcome, reason, event_count }: PostView): string {
  return {
    taken: `Taken, with ${eventsInWords(event_count)}.`,
    repeated: `A repeat of ${eventsInWords(event_count)} that had come before. It made no new one.`,
    filtered: "Acknowledged, with no event.",
    answered: "Answered as a handshake.",
    refused: `Refused: ${reason?.message}`,
  }[outcome];
}

/** The verdict, and then each mapping that fails. */
export function previewInWords({ outcome, reason, problems, answer, event_count }: PostPreviewView): string[] {
  const verdict = {
    taken: `It would make ${eventsInWords(event_count)}.`,
    filtered: "It would be acknowledged, and make no event.",
    answered: `It would be answered as a handshake, with ${answer ? quote(answer) : "an empty text"}.`,
    refused: `It would be refused.${reason?.code === "invalid_input" ? "" : ` ${reason?.message}`}`,
  }[outcome];
  return [verdict, ...problems.map(({ path, message }) => (path ? `${path}: ${message}` : message))];
}

function eventsInWords(count: number): string {
  return count === 1 ? "1 event" : `${formatCount(count)} events`;
}
