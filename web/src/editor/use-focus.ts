import { type RefObject, useEffect, useRef, useState } from "react";
import { isWithin, type Problem } from "../../../src/core/problem.ts";
import type { YamlHandle } from "./yaml/yaml-view.tsx";

export type FocusTarget = "canvas" | "fields" | "paths" | { inForm: Problem } | { inYaml: Problem };

const CONTROL = ":is(input:not([type=hidden], [type=radio]), input:checked, textarea, select, button):not(:disabled)";

export interface Focusing {
  canvas: RefObject<HTMLDivElement | null>;
  panel: RefObject<HTMLElement | null>;
  yaml: RefObject<YamlHandle | null>;
  /** Takes effect after the render that the same event causes, as the target may not be there yet. */
  focus(target: FocusTarget): void;
}

export function useFocus(): Focusing {
  const canvas = useRef<HTMLDivElement>(null);
  const panel = useRef<HTMLElement>(null);
  const yaml = useRef<YamlHandle>(null);
  const [wish, setWish] = useState<{ target: FocusTarget }>();

  useEffect(() => {
    const target = wish?.target;
    const form = panel.current;
    if (target === undefined || form === null) return;
    if (target === "canvas") (canvas.current ?? yaml.current)?.focus({ preventScroll: true });
    else if (typeof target === "string") form.querySelector<HTMLElement>(`[data-part=${target}] ${CONTROL}`)?.focus();
    else if ("inYaml" in target) yaml.current?.show(target.inYaml);
    else controlOf(target.inForm, form)?.focus();
  }, [wish]);

  return { canvas, panel, yaml, focus: (target) => setWish({ target }) };
}

/** In the innermost field that holds the problem's path, or else the form's first. */
function controlOf({ path }: Problem, form: HTMLElement): HTMLElement | null | undefined {
  const fields = [...form.querySelectorAll<HTMLElement>("[data-field]")];
  const field = fields.findLast(({ dataset }) => isWithin(path, dataset.field as string));
  const within = field ?? form.querySelector("[data-part=fields]");
  return (
    field?.querySelector<HTMLElement>(`${CONTROL}[aria-invalid=true]`) ?? within?.querySelector<HTMLElement>(CONTROL)
  );
}
