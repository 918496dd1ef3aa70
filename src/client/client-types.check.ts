// `npm run typecheck` fails if one of these mistakes stops being a type error.
import type { BelfryClient } from "./client.ts";

type Takes<Name extends keyof BelfryClient, _Given extends Parameters<BelfryClient[Name]>> = never;

export type Mistakes = [
  Takes<"getVersion", ["reminder", 3]>,
  Takes<"setSecret", ["TOKEN", { value: "x" }, { ifMatch: "*" }]>,
  // @ts-expect-error A value of the path is missing.
  Takes<"getVersion", ["reminder"]>,
  // @ts-expect-error A version is a number.
  Takes<"getVersion", ["reminder", "3"]>,
  // @ts-expect-error The body is missing.
  Takes<"setSecret", ["TOKEN"]>,
  // @ts-expect-error A field has the wrong type.
  Takes<"setSecret", ["TOKEN", { value: string[] }]>,
  // @ts-expect-error The query has no such field.
  Takes<"listRuns", [{ state: "failed" }]>,
  // @ts-expect-error The route has no such header.
  Takes<"startRun", ["reminder", { key: "a" }, { ifMatch: "*" }]>,
];
