// One job becomes one automation. A command that no step can stand for leaves a step that fails, and says so.
import { checkAutomation } from "../core/automation/check.ts";
import { nameFrom } from "../core/automation/name.ts";
import type { JsonObject } from "../core/json.ts";
import { InvalidValue, isError } from "../core/problem.ts";
import type { Instant } from "../core/time/units.ts";
import { holdsCredential, isCredentialName } from "./credentials.ts";
import { readCurl } from "./curl.ts";
import { markerFor, markersIn, withoutMarkers } from "./environment.ts";
import { httpStep, urlOf } from "./http-step.ts";
import type { Job } from "./lines.ts";
import type { Names } from "./names.ts";
import { hostToAllow } from "./private-host.ts";
import { unsupported, type Warn } from "./remarks.ts";
import { type Request, withoutLogin } from "./request.ts";
import { Concealer, type Secret, type Secrets } from "./secrets.ts";
import type { Settings } from "./settings.ts";
import { readCommand } from "./shell.ts";
import { readWget } from "./wget.ts";

export interface ImportedJob {
  name: string;
  line: number;
  definition: JsonObject;
  secrets: Secret[];
  hostToAllow?: string | undefined;
  /** Why its command made no http step. */
  failure?: InvalidValue;
}

/** What the jobs of one crontab share. */
export interface Shared {
  settings: Settings;
  secrets: Secrets;
  names: Names;
  now: Instant;
}

const LONGEST_TITLE = 200;
/** As in `. /etc/environment; curl …`, which is how most jobs get their variables. */
const LOADS_ENVIRONMENT = /^(?:\.|source)[ \t]+[^\s;&|`(]+[ \t]*(?:;|&&)[ \t]*/;
const READERS = new Map([
  ["curl", readCurl],
  ["wget", readWget],
]);

export function importJob(job: Job, command: string, trigger: JsonObject, shared: Shared, warn: Warn): ImportedJob {
  const { line, comment } = job;
  const heading = headingOf(comment);
  const automation = (name: string, step: JsonObject): JsonObject => ({ name, ...heading, trigger, steps: [step] });
  const placeholder = {
    id: "command",
    type: "fail",
    message: `Replace this step with the work of crontab line ${line}.`,
  };
  assertSound(automation("job", placeholder), shared.now, (code, _path, message) => new InvalidValue(code, message));

  let name: string | undefined;
  const claimName = (fallback: string): string =>
    shared.names.claim(nameFrom(heading.title ?? "") || nameFrom(fallback) || `line-${line}`);
  try {
    const credentials = new Map<string, string>();
    const held: Parameters<Warn>[] = [];
    const hold: Warn = (...remark) => held.push(remark);
    const request = readRequest(command, shared.settings, credentials, hold);
    const concealer = new Concealer(shared.secrets, line, credentials);
    const url = urlOf(request);
    name = claimName(subjectOfUrl(request, concealer));
    const definition = automation(name, httpStep(request, name, concealer, hold));
    assertSound(definition, shared.now, (_code, path, message) => unsupported(`In ${path}: ${message}`));
    const [stray] = markersIn(JSON.stringify(definition));
    if (stray) throw unsupported(`No secret can stand where $${stray.label} does. Set it above this line.`);
    const secrets = [...concealer.used];
    for (const { variable, name: secret } of secrets.filter((each) => each.variable)) {
      warn("from_environment", `The crontab does not set $${variable}. The step takes it from the secret ${secret}.`);
    }
    for (const remark of held) warn(...remark);
    const isHostKnown = markersIn(url.host).length === 0;
    return { name, line, definition, secrets, hostToAllow: isHostKnown ? hostToAllow(url) : undefined };
  } catch (failure) {
    if (!(failure instanceof InvalidValue)) throw failure;
    name ??= claimName(subjectOfCommand(command));
    return { name, line, definition: automation(name, placeholder), secrets: [], failure };
  }
}

function assertSound(
  definition: JsonObject,
  now: Instant,
  refusal: (code: string, path: string, message: string) => InvalidValue,
): void {
  const problem = checkAutomation(definition, now).problems.find(isError);
  if (problem) throw refusal(problem.code, problem.path, problem.message);
}

function headingOf(comment: string[]): { title?: string; description?: string } {
  const [first = ""] = comment;
  const hasTitle = first !== "" && first.length <= LONGEST_TITLE;
  const description = comment.slice(hasTitle ? 1 : 0).join("\n");
  return { ...(hasTitle && { title: first }), ...(description !== "" && { description }) };
}

/** Adds the variables that it reads to `credentials`, if their names tell of one. */
function readRequest(written: string, settings: Settings, credentials: Map<string, string>, warn: Warn): Request {
  const command = written.replace(LOADS_ENVIRONMENT, "");
  if (command !== written) warn("file_not_loaded", "The step does not run the file that the command loads first.");
  const [first = "", second = ""] = command.split(/\s+/, 2);
  const notHttp = (): InvalidValue => {
    const mayBeUser = /^[a-z_][\w-]*$/.test(first) && READERS.has(programOf(second));
    const hint = mayBeUser ? ` If "${first}" is a user's name, add --system.` : "";
    return unsupported(`Belfry runs no programs, and this is not a plain curl or wget.${hint}`);
  };
  // How another program's words are written is beside the point.
  if (!READERS.has(programOf(first)) && !/["'$\\]/.test(first)) throw notHttp();
  const { words, savesOutput } = readCommand(command, (variable) => {
    const value = settings.read(variable);
    if (value !== undefined && isCredentialName(variable)) credentials.set(variable, value);
    return value ?? markerFor(variable);
  });
  const read = READERS.get(programOf(words[0] ?? ""));
  if (read === undefined) throw notHttp();
  const request = read(words.slice(1), warn);
  return { ...request, savesOutput: savesOutput || request.savesOutput };
}

function programOf(word: string): string {
  return word.slice(word.lastIndexOf("/") + 1);
}

/** The host and the path, up to the first credential that is written out. */
function subjectOfUrl({ url }: Request, concealer: Concealer): string {
  const open = withoutMarkers(withoutLogin(url));
  const [address = ""] = open.slice(0, concealer.spansIn(open)[0]?.from).split(/[?#]/, 1);
  return address.replace(/^\w+:\/\/(www\.)?/, "");
}

/** A script that it runs, or else its program. The arguments may hold anything. */
function subjectOfCommand(command: string): string {
  const words = command.split(/\s+/, 20).map(programOf);
  const script = words.find((word) => /^[\w.-]+\.(sh|py|php|rb|js|pl)$/.test(word)) ?? words[0] ?? "";
  return /^[\w.-]+$/.test(script) && !holdsCredential(script) ? script.replace(/\.\w+$/, "") : "";
}
