import { CommanderError } from "commander";
import { ApiError } from "../client/errors.ts";
import { findingLines } from "./display/findings.ts";
import { Failure, forJson, Refused } from "./failure.ts";
import { print, printJson, styled } from "./output.ts";

const FAILED = 1;
const WRONG_USAGE = 2;

/** Prints why a command stopped, and gives the exit code. */
export function reportFailure(error: unknown, wantsJson: boolean): number {
  if (error instanceof CommanderError) {
    if (error.exitCode === 0) return 0;
    // The parser has already written to standard error.
    const detail = error.code === "commander.help" ? "Name a command." : error.message.replace(/^error: /, "");
    if (wantsJson) printJson({ code: "usage", detail });
    return WRONG_USAGE;
  }
  if (error instanceof Refused) {
    if (wantsJson) printJson({ problems: forJson(error.findings) });
    else print(findingLines(error.findings), process.stderr);
    return FAILED;
  }
  const failure = describe(error);
  if (wantsJson) printJson(failure);
  else print([[styled("red", "error: "), failure.detail]], process.stderr);
  if (!(error instanceof Failure || error instanceof ApiError)) {
    print(String((error as Error).stack).split("\n"), process.stderr);
  }
  return FAILED;
}

function describe(error: unknown): { code: string; detail: string } {
  if (error instanceof ApiError) return error.failure;
  if (error instanceof Failure) return { code: error.code, detail: error.message };
  return { code: "internal", detail: `This is a fault in Belfry. Please report it. ${error}` };
}
