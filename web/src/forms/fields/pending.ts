// What a control shows is either in the definition, or pending. Pending input stays with the draft, is listed as a
// problem, and blocks saving and publishing until it is finished or discarded.
import { type Context, createContext, use } from "react";
import type { Problem } from "../../../../src/core/problem.ts";

/** Text that no value of its field can stand for, such as half a date or JSON with a stray comma. */
export interface PendingInput {
  /** Of its field, as in `steps[0].json`. */
  path: string;
  /** Tells the controls of one field apart. */
  control: string;
  /** What the control shows, as plain data. */
  typed: unknown;
  message: string;
}

export interface PendingInputs {
  all: PendingInput[];
  /** A field has at most one. Undefined drops it. */
  set(path: string, input: PendingInput | undefined): void;
}

/** The editor and the dialogs' forms hold it. Elsewhere nothing is saved. */
export const PendingContext: Context<PendingInputs> = createContext<PendingInputs>({ all: [], set() {} });

export interface Pending<Typed> {
  typed: Typed | undefined;
  message: string | undefined;
  hold(typed: Typed, message: string): void;
  release(): void;
}

export function usePending<Typed>(path: string, control = ""): Pending<Typed> {
  const { all, set } = use(PendingContext);
  const own = all.find((each) => each.path === path && each.control === control);
  return {
    typed: own?.typed as Typed | undefined,
    message: own?.message,
    hold: (typed, message) => set(path, { path, control, typed, message }),
    release: () => own && set(path, undefined),
  };
}

export function problemOfPending({ path, message }: PendingInput): Problem {
  return { severity: "error", code: "pending_input", path, message };
}

export function isPending({ code }: Problem): boolean {
  return code === "pending_input";
}
