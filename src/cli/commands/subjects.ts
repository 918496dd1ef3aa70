import type { BelfryClient } from "../../client/client.ts";
import type { CountView } from "../../contract/filter.ts";
import type { EntryView } from "../../contract/subjects.ts";
import { erasureInWords, LEFT_BY_ERASURE, wholeSubject } from "../../contract/timeline.ts";
import { matchesInWords } from "../../contract/words.ts";
import { callServer } from "../call-server.ts";
import { confirm } from "../confirm.ts";
import { table } from "../display/table.ts";
import { secondIn } from "../display/times.ts";
import type { ServerFlags } from "../find-server.ts";
import type { Line, Span } from "../output.ts";
import { report, styled, warningLines } from "../output.ts";

const ORIGINS = { subject: "SUBJECT" };
const MARKS: Record<EntryView["status"], Span> = {
  done: "",
  sending: styled("cyan", "sending"),
  failed: styled("red", "failed"),
  skipped: styled("dim", "skipped"),
  planned: styled("yellow", "planned"),
};

export async function showSubject(subject: string, flags: ServerFlags): Promise<void> {
  const view = await callServer(flags, (client) => wholeSubject((query) => client.getSubject(subject, query)), ORIGINS);
  report(flags, view, () => {
    if (view.timeline.length + view.schedules.length === 0) return [`Nothing is stored under the subject ${subject}.`];
    const rows = view.timeline.flatMap(({ at, kind, status, summary, note, run_id, event_id }) => [
      [secondIn(null, at), MARKS[status], kind, summary, styled("dim", run_id ?? event_id ?? "")],
      ...(note === null ? [] : [["", "", "", styled("dim", `  ${note}`)]]),
    ]);
    const idle = view.schedules.filter(({ next_occurrence }) => next_occurrence === null);
    return [
      ...table(rows),
      ...idle.map(({ automation, key }) => `Its schedule ${key} of ${automation} starts nothing at present.`),
    ];
  });
}

export async function eraseSubject(subject: string, flags: ServerFlags & { yes?: boolean }): Promise<void> {
  if (!flags.yes) {
    const count = (client: BelfryClient): Promise<[CountView, CountView]> =>
      Promise.all([client.countRuns({ subject }), client.countEvents({ subject })]);
    const [runs, events] = await callServer(flags, count, ORIGINS);
    await confirm(
      `${matchesInWords(runs, "run")}, and ${matchesInWords(events, "event").toLowerCase()}.`,
      `Erase ${subject} for good?`,
    );
  }
  const erasure = await callServer(flags, (client) => client.eraseSubject(subject), ORIGINS);
  const left = (name: keyof typeof LEFT_BY_ERASURE, rows: string[][]): Line[] =>
    rows.length === 0 ? [] : ["", `${LEFT_BY_ERASURE[name]}:`, ...table(rows)];
  report(flags, erasure, () => [
    erasureInWords(erasure),
    `The audit log has this as ${erasure.id}.`,
    ...(["parent_runs", "other_runs"] as const).flatMap((name) =>
      left(
        name,
        erasure[name].map(({ id, automation }) => [`  ${id}`, automation]),
      ),
    ),
    ...left(
      "shared_events",
      erasure.shared_events.map((id) => [`  ${id}`]),
    ),
    ...warningLines(erasure),
  ]);
}

export async function deleteRun(id: string, flags: ServerFlags): Promise<void> {
  await callServer(flags, (client) => client.deleteRun(id));
  report(flags, { id, deleted: true }, () => [`Deleted ${id} with its history.`]);
}

export async function deleteEvent(id: string, flags: ServerFlags): Promise<void> {
  await callServer(flags, (client) => client.deleteEvent(id));
  report(flags, { id, deleted: true }, () => [`Deleted ${id}. The runs that it started or woke keep their copies.`]);
}
