import { useMutation } from "@tanstack/react-query";
import { type ChangeEvent, type SubmitEvent, useRef, useState } from "react";
import { ApiError } from "../../../src/client/errors.ts";
import { InvalidInput, type Problem } from "../../../src/core/problem.ts";
import { explainFailure } from "../api/failures.ts";
import { notifyFailure } from "./notify.ts";
import { useIsMounted } from "./use-is-mounted.ts";

interface FieldProps {
  value: string;
  error: string | undefined;
  onChange: (change: ChangeEvent<{ value: string }> | string | null) => void;
}

export interface Form<Name extends string> {
  values: Record<Name, string>;
  /** The props that tie an input to one value and to its problem. */
  field: (name: Name) => FieldProps;
  submit: (event: SubmitEvent) => void;
  isPending: boolean;
  /** What went wrong, if it belongs to no field. */
  failure: string | undefined;
}

/**
 * A small form of text values. A problem that `send` throws shows on the field that its path names.
 * Closing a dialog or going to a page belongs in `onDone`, which is left out if the form has gone before its answer came.
 */
export function useForm<Name extends string, Result = unknown>(
  initial: Record<Name, string>,
  send: (values: Record<Name, string>) => Promise<Result>,
  onDone?: (result: Result) => unknown,
): Form<Name> {
  const [values, setValues] = useState(initial);
  const isShown = useIsMounted();
  // `isPending` follows a render later, which is too late for a second click.
  const isSending = useRef(false);
  const {
    mutate,
    isPending,
    error,
    variables: sent,
  } = useMutation({
    mutationFn: send,
    gcTime: 0,
    onSuccess: (result) => isShown() && onDone?.(result),
    onError: (failure) => isShown() || notifyFailure("What you last sent did not go through", failure),
    onSettled: () => {
      isSending.current = false;
    },
  });
  const problems = problemsOf(error);
  const isOnFields = problems.length > 0 && problems.every(({ path }) => path in initial);
  return {
    values,
    field: (name) => ({
      value: values[name],
      error: sent?.[name] === values[name] ? problems.find(({ path }) => path === name)?.message : undefined,
      onChange: (change) => {
        // It would be on the screen, and not in what is saved.
        if (isSending.current) return;
        const value = typeof change === "string" ? change : (change?.currentTarget.value ?? "");
        setValues((before) => ({ ...before, [name]: value }));
      },
    }),
    submit: (event) => {
      event.preventDefault();
      if (isSending.current) return;
      isSending.current = true;
      mutate(values);
    },
    isPending,
    failure: error && !isOnFields ? explainFailure(error) : undefined,
  };
}

function problemsOf(error: unknown): Problem[] {
  if (error instanceof InvalidInput) return error.problems;
  return (error instanceof ApiError && error.failure.problems) || [];
}
