// The two things that can be said of a line.
import { InvalidValue } from "../core/problem.ts";

/** Notes that a line is carried over, but does not mean quite what it meant to cron. */
export type Warn = (code: string, message: string) => void;

/** Why a command makes no http step. The message never quotes a value, which may be a credential. */
export function unsupported(message: string): InvalidValue {
  return new InvalidValue("unsupported_command", message);
}
