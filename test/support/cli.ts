// Runs the built command line as a user would.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const CLI = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

export interface Options {
  cwd?: string;
  env?: Record<string, string>;
  /** Standard input. */
  input?: string;
  /** A command that runs it, with that command's arguments. */
  through?: string[];
}

export interface Outcome {
  status: number | null;
  stdout: string;
  stderr: string;
}

export interface Served {
  url: string;
  key: string;
  process: ChildProcess;
  /** What it has printed so far. */
  said: { stdout: string; stderr: string };
  /** Sends the signal, SIGTERM by default, and waits for the end. It may be called again. */
  stop(signal?: NodeJS.Signals): Promise<Outcome>;
}

export function launch(args: string[], { cwd, env, input, through = [] }: Options = {}) {
  // The developer's own settings must not aim a test at a real server or proxy.
  const inherited = Object.entries(process.env).filter(([name]) => !/^BELFRY_|_proxy$/i.test(name));
  // A process lives for seconds, which does not repay optimising its code.
  const [program, ...rest] = [...through, process.execPath, "--no-opt", "--liftoff-only", CLI, ...args];
  const child = spawn(program, rest, { cwd, env: { ...Object.fromEntries(inherited), ...env } });
  child.stdin.end(input);
  return child;
}

export async function belfry(args: string[], options: Options = {}): Promise<Outcome> {
  const child = launch(args, options);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { status, stdout, stderr };
}

/** Starts `belfry serve` on a free port. Give it `--data-dir` or a temporary `cwd`. */
export async function serve(args: string[], options: Options = {}): Promise<Served> {
  const child = launch(["serve", "--port", "0", ...args], options);
  const said = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (chunk) => {
      said[stream] += chunk;
    });
  }
  const ended = once(child, "close").then(([status]): Outcome => ({ status, ...said }));
  const url = await new Promise<string>((found, fail) => {
    child.stdout.on("data", () => {
      const match = /^Belfry is listening on (\S+)\n/.exec(said.stdout);
      if (match) found(match[1]);
    });
    ended.then(({ status, stderr }) => fail(new Error(`The server exited with ${status}: ${stderr}`)));
  });
  const dataDir = args.includes("--data-dir") ? args[args.indexOf("--data-dir") + 1] : options.env?.BELFRY_DATA_DIR;
  const keyFile = resolve(options.cwd ?? ".", dataDir || ".belfry", "api-key");
  return {
    url,
    key: options.env?.BELFRY_API_KEY || readFileSync(keyFile, "utf8").trim(),
    process: child,
    said,
    stop(signal = "SIGTERM") {
      child.kill(signal);
      return ended;
    },
  };
}
