import { Credentials } from "./credentials.ts";

/** Belfry logs no run's values itself, but the error of a library can quote what it was given. */
export function maskLogLine(line: string): string {
  const entry: unknown = JSON.parse(line);
  return `${JSON.stringify(Credentials.in(entry).mask(entry))}\n`;
}
