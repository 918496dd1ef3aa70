import { join, resolve } from "node:path";
import { LIMITS } from "../../core/limits.ts";
import { errorAt, InvalidValue, isError } from "../../core/problem.ts";
import { findZone } from "../../core/time/zone.ts";
import { plural } from "../../core/wording.ts";
import { importCrontab } from "../../crontab/import.ts";
import type { ImportedJob } from "../../crontab/job.ts";
import type { Secret } from "../../crontab/secrets.ts";
import { decodeText } from "../../document/text.ts";
import { toYaml } from "../../document/write.ts";
import { findingLines } from "../display/findings.ts";
import { table } from "../display/table.ts";
import { readEncodingFlag } from "../encoding.ts";
import { type Finding, Refused } from "../failure.ts";
import { invocation, shellWord } from "../invocation.ts";
import { linkToSchema, notYetWritten, writeNew } from "../new-files.ts";
import { type Line, print, type ReportFlags, report, styled } from "../output.ts";
import { readSetting } from "../setting.ts";
import { readPlainBytes, shownName } from "../source-file.ts";

interface ImportFlags extends ReportFlags {
  out: string;
  timezone?: string;
  encoding?: string;
  system?: boolean;
  dryRun?: boolean;
  showSecrets?: boolean;
}

const SYSTEM_CRONTAB = /\/etc\/crontab$|\/cron\.d\/[^/]+$/;

export async function importFromCrontab(path: string, flags: ImportFlags): Promise<void> {
  const { out, timezone, dryRun = false } = flags;
  const zone = timezone === undefined ? undefined : readSetting({ origin: "--timezone", text: timezone }, findZone);
  const isSystem = flags.system || SYSTEM_CRONTAB.test(resolve(path));
  const { jobs, problems, isRefused } = importCrontab(await readCrontab(path, flags), {
    zone,
    isSystem,
    now: Date.now(),
  });
  // No line is shown beside its problem, since it may hold a credential.
  const findings = problems.map((problem): Finding => ({ ...problem, file: shownName(path), column: 1 }));
  if (isRefused) throw new Refused(findings);

  const { header, copies } = linkToSchema(out);
  const fileOf = ({ name }: ImportedJob): string => join(out, `${name}.yaml`);
  const files = jobs.map((job) => ({ path: fileOf(job), text: header + toYaml(job.definition) }));
  const fresh = notYetWritten(jobs.length > 0 ? [...files, ...copies] : [], "Choose another folder with --out.");
  if (!dryRun) writeNew(fresh);

  if (problems.some(isError)) process.exitCode = 1;
  const secrets = [...new Set(jobs.flatMap((job) => job.secrets))];
  const answer = {
    automations: jobs.map((job) => ({ name: job.name, file: fileOf(job), line: job.line, complete: !job.failure })),
    written: dryRun ? [] : fresh.map((file) => file.path),
    secrets: secrets.map(({ value, ...secret }) => (flags.showSecrets ? { ...secret, value } : secret)),
    allow_hosts: [...new Set(jobs.flatMap((job) => job.hostToAllow ?? []))],
    problems: findings,
  };
  if (!flags.json && findings.length > 0) print([...findingLines(findings), ""], process.stderr);
  report(flags, answer, () => [
    ...table([
      ...jobs.map((job) => [
        `Line ${job.line}`,
        styled("bold", fileOf(job)),
        job.failure ? styled("red", "needs a step") : "",
        fresh.some((file) => file.path === fileOf(job)) ? "" : styled("dim", "already there"),
      ]),
      ...copies.filter((copy) => fresh.includes(copy)).map((copy) => ["Schema", styled("bold", copy.path)]),
    ]),
    `${dryRun ? "Would write" : "Wrote"} ${plural(fresh.length, "file")} for ${plural(jobs.length, "job")}.`,
    ...(jobs.some((job) => job.failure)
      ? ['A file that "needs a step" only fails when it runs. Write its step, or delete it and leave the job to cron.']
      : []),
    ...(jobs.length > 0 ? nextSteps(secrets, answer.allow_hosts, flags) : []),
  ]);
}

async function readCrontab(path: string, flags: ImportFlags): Promise<string> {
  const encoding = await readEncodingFlag(flags.encoding);
  const bytes = await readPlainBytes(path, LIMITS.automationBytes);
  try {
    return decodeText(bytes, encoding);
  } catch (error) {
    if (!(error instanceof InvalidValue)) throw error;
    const fix = "Name its encoding, as in --encoding latin1 or --encoding utf-16le.";
    throw new Refused([{ ...errorAt([], error.code, `${error.message} ${fix}`), file: shownName(path) }]);
  }
}

function nextSteps(secrets: Secret[], hosts: string[], { out, showSecrets }: ImportFlags): Line[] {
  const belfry = invocation();
  const setSecret = ({ name, value, variable, place, line }: Secret): string => {
    const command = `${belfry} secrets set ${name}`;
    if (value === undefined) return `  printf %s "$${variable}" | ${command}  # in the environment of line ${line}`;
    return showSecrets ? `  printf %s ${shellWord(value)} | ${command}` : `  ${command}  # line ${line}, from ${place}`;
  };
  const hidesValues = !showSecrets && secrets.some(({ value }) => value !== undefined);
  return [
    "",
    "Read the files, also for credentials that were not recognised. Then:",
    `  ${belfry} serve${hosts.map((host) => ` --allow-host ${shellWord(host)}`).join("")}`,
    ...secrets.map(setSecret),
    `  ${belfry} publish ${shellWord(out)}/*.yaml`,
    ...(hidesValues ? ["To see the secrets' values, repeat this with --show-secrets."] : []),
    "Take each job that you publish out of the crontab, or it runs twice.",
  ];
}
