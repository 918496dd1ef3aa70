// `npm run typecheck` fails if one of these mistakes stops being a type error.
import type { Routes } from "../contract/routes/routes.ts";
import type { Handler, Handlers, RouteRequest } from "./handler.ts";

type Fits<Wanted, _Given extends Wanted> = never;

export type Mistakes = [
  Fits<Handler<Routes["countRuns"]>, () => Promise<{ count: number; is_exact: boolean }>>,
  // @ts-expect-error The answer lacks a field.
  Fits<Handler<Routes["countRuns"]>, () => Promise<{ count: number }>>,
  // @ts-expect-error A route has no handler.
  Fits<Handlers<Routes>, Omit<Handlers<Routes>, "getRun">>,
  // @ts-expect-error The route has no audit action.
  RouteRequest<Routes["getRun"]>["audit"],
];
