import { formatCount, LIMITS } from "../core/limits.ts";
import { errorAt, InvalidValue, type Problem, warningAt } from "../core/problem.ts";
import type { Instant } from "../core/time/units.ts";
import type { Zone } from "../core/time/zone.ts";
import { quote } from "../core/wording.ts";
import { type ImportedJob, importJob, type Shared } from "./job.ts";
import { type Entry, type Job, readEntries } from "./lines.ts";
import { Names } from "./names.ts";
import type { Warn } from "./remarks.ts";
import { Secrets } from "./secrets.ts";
import { Settings } from "./settings.ts";
import { triggerFor } from "./trigger.ts";

export interface CrontabOptions {
  /** That of the machine which ran the crontab. */
  zone?: Zone | undefined;
  /** Whether a user's name stands before each command. */
  isSystem?: boolean | undefined;
  now: Instant;
}

export type LineProblem = Problem & { line: number };

export interface ImportedCrontab {
  jobs: ImportedJob[];
  /** An error is a line that was not carried over, or only its schedule. A warning is a difference from cron. */
  problems: LineProblem[];
  /** Whether nothing can be imported until the one problem is mended. */
  isRefused: boolean;
}

const REMARKS = {
  disabled: warningAt([], "disabled_job", "This job is commented out, and is left out."),
  private_comment: warningAt([], "comment_left_out", "This comment is left out, since it may hold a credential."),
  unreadable: errorAt(
    [],
    "invalid_syntax",
    'This line is left out. Expected five time fields and a command, as in "0 9 * * * curl URL", or NAME=value.',
  ),
};

export function importCrontab(text: string, options: CrontabOptions): ImportedCrontab {
  const shared: Shared = { settings: new Settings(), secrets: new Secrets(), names: new Names("-"), now: options.now };
  const jobs: ImportedJob[] = [];
  const problems: LineProblem[] = [];
  let line = 1;
  const warn: Warn = (code, message) => problems.push({ ...warningAt([], code, message), line });
  const fail = (code: string, message: string): number => problems.push({ ...errorAt([], code, message), line });

  const takeJob = (job: Job): void => {
    const { zone: ownZone, delayMinutes } = shared.settings;
    const zone = ownZone ?? options.zone;
    if (zone === undefined) {
      const fix = "Add --timezone with that machine's zone, as in --timezone Europe/Berlin.";
      throw new InvalidValue("missing_timezone", `Cron runs this job in its machine's time zone. ${fix}`);
    }
    const command = commandOf(job, options.isSystem);
    try {
      const trigger = triggerFor(job.when, { zone, isMachineZone: !ownZone, delayMinutes, now: options.now }, warn);
      const imported = importJob(job, command, trigger, shared, warn);
      jobs.push(imported);
      const { failure, hostToAllow } = imported;
      if (failure) fail(failure.code, `Only the schedule is carried over. ${failure.message}`);
      if (hostToAllow) warn("private_address", `The address is private. Serve with --allow-host ${hostToAllow}`);
    } catch (error) {
      if (!(error instanceof InvalidValue)) throw error;
      fail(error.code, `This job is left out. ${error.message}`);
    }
  };

  try {
    for (const entry of entriesWithinLimits(text)) {
      line = entry.line;
      if (entry.kind === "job") takeJob(entry);
      else if (entry.kind === "setting") shared.settings.set(entry, warn);
      else problems.push({ ...REMARKS[entry.kind], line });
    }
  } catch (error) {
    if (!(error instanceof InvalidValue)) throw error;
    return { jobs: [], problems: [{ ...errorAt([], error.code, error.message), line }], isRefused: true };
  }
  for (const { name, line } of shared.settings.unused) {
    const message = `No imported step uses ${quote(name)}, so it is left out.`;
    problems.push({ ...warningAt([], "unused_variable", message), line });
  }
  return { jobs, problems: problems.sort((a, b) => a.line - b.line), isRefused: false };
}

function entriesWithinLimits(text: string): Entry[] {
  if (text.includes("\0")) throw new InvalidValue("invalid_encoding", "This is not plain text. Save it as UTF-8.");
  const entries: Entry[] = [];
  for (const entry of readEntries(text)) {
    if (entries.push(entry) <= LIMITS.crontabEntries) continue;
    const limit = formatCount(LIMITS.crontabEntries);
    throw new InvalidValue("too_large", `The crontab has more than ${limit} jobs and settings. Split it.`);
  }
  if (entries.some(({ kind }) => kind === "job" || kind === "unreadable")) return entries;
  throw new InvalidValue("empty_file", "The crontab has no jobs.");
}

/** Throws if the crontab is plainly of the other kind, since every job would then be misread. */
function commandOf({ rest }: Job, isSystem = false): string {
  const [first = ""] = rest.split(/\s/, 1);
  if (!isSystem && /^(root|www-data|nobody)$/.test(first)) {
    throw new InvalidValue(
      "user_column",
      `"${first}" is a user's name. For a crontab with such a column, add --system.`,
    );
  }
  if (isSystem && !/^(?!curl$|wget$)[\w.@-]+$/.test(first)) {
    throw new InvalidValue(
      "user_column",
      "In a system crontab, a user's name stands before the command. Here is none.",
    );
  }
  return isSystem ? rest.slice(first.length).trimStart() : rest;
}
