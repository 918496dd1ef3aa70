// A form is a tree of fields, each named within its parent. A field claims the problems at and below its
// path, and the form lists those that none claims, so that every problem shows exactly once.
import { Stack } from "@mantine/core";
import { createContext, type ReactNode, useCallback, useContext, useLayoutEffect, useState } from "react";
import { isObject, type Json, type JsonObject } from "../../../../src/core/json.ts";
import { formatPath, isWithin, type Problem } from "../../../../src/core/problem.ts";
import type { FormProps } from "../form-props.ts";
import { asObject, type FieldPath, valueAt } from "../written.ts";
import { StrayProblems } from "./stray-problems.tsx";

export interface Scope extends Omit<FormProps, "onChange"> {
  path: FieldPath;
  fields: JsonObject;
  /** Undefined removes a field. */
  update(changes: Record<string, Json | undefined>): void;
}

interface Place extends FormProps {
  path: FieldPath;
  /** Whether to remove the object at `path` with its last field. */
  isOptional: boolean;
  standsFor?: JsonObject | undefined;
  claim(path: string): () => void;
}

const PlaceContext = createContext<Place | null>(null);

interface Props extends FormProps {
  path: FieldPath;
  /** Problems within these paths are shown elsewhere. */
  leaves?: FieldPath[];
  children: ReactNode;
}

export function Form({ children, leaves = [], ...props }: Props): ReactNode {
  const [claimed, setClaimed] = useState<string[]>([]);
  const claim = useCallback((path: string) => {
    setClaimed((paths) => [...paths, path]);
    return () => setClaimed((paths) => paths.toSpliced(paths.indexOf(path), 1));
  }, []);
  const shown = [...claimed, ...leaves.map((path) => formatPath([...props.path, ...path]))];
  const own = formatPath(props.path);
  const strays = props.problems.filter(({ path }) => isWithin(path, own) && !shown.some((at) => isWithin(path, at)));
  return (
    <PlaceContext value={{ ...props, isOptional: false, claim }}>
      <Stack gap="md">
        {children}
        <StrayProblems {...props} problems={strays} />
      </Stack>
    </PlaceContext>
  );
}

interface WithinProps {
  path: FieldPath;
  /** The path starts at the draft's root. */
  fromRoot?: boolean;
  /** The object stays when its last field is removed. */
  isKept?: boolean;
  /** The fields that a value written in short stands for. The first change writes them out. */
  standsFor?: JsonObject | undefined;
  children: ReactNode;
}

/** Its children name the fields of a nested object. */
export function Within({ path, fromRoot, isKept, standsFor, children }: WithinProps): ReactNode {
  const outer = useContext(PlaceContext) as Place;
  const isOptional = !isKept && typeof path.at(-1) === "string";
  const place = { ...outer, path: fromRoot ? path : [...outer.path, ...path], isOptional, standsFor };
  return <PlaceContext value={place}>{children}</PlaceContext>;
}

export function useScope(): Scope {
  const { onChange, isOptional, standsFor, definition, problems, readOnly, path } = useContext(PlaceContext) as Place;
  const written = valueAt(definition, path);
  const fields = standsFor ?? asObject(written);
  const update: Scope["update"] = (changes) => {
    const kept = Object.entries({ ...fields, ...changes }).filter(([, value]) => value !== undefined);
    if (kept.length === 0 && isOptional) onChange(path, undefined);
    else if (!isObject(written)) onChange(path, Object.fromEntries(kept) as JsonObject);
    else {
      const changed = Object.entries(changes).filter(([name, value]) => value !== fields[name]);
      for (const [name, value] of changed) onChange([...path, name], value);
    }
  };
  return { definition, problems, readOnly, path, fields, update };
}

export interface Field {
  /** As in `steps[0].for`. */
  path: string;
  value: Json | undefined;
  set(value: Json | undefined): void;
  problems: Problem[];
  readOnly: boolean;
}

export function useField(name: string): Field {
  const { claim } = useContext(PlaceContext) as Place;
  const { fields, update, readOnly, ...scope } = useScope();
  const path = formatPath([...scope.path, name]);
  useLayoutEffect(() => claim(path), [claim, path]);
  const problems = scope.problems.filter((problem) => isWithin(problem.path, path));
  return { path, value: fields[name], set: (value) => update({ [name]: value }), problems, readOnly };
}
