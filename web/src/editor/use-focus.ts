import { type RefObject, useEffect, useRef, useState } from "react";
import type { Problem } from "../../../src/core/problem.ts";
import type { YamlHandle } from "./yaml/yaml-view.tsx";

export type FocusTarget = "canvas" | "fields" | "paths" | "problem" | { inYaml: Problem };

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
    const find = (selector: string): HTMLElement | null | undefined => panel.current?.querySelector(selector);
    if (target === undefined) return;
    if (typeof target === "object") yaml.current?.show(target.inYaml);
    else if (target === "canvas") canvas.current?.focus({ preventScroll: true });
    else if (target === "problem") (find(`${CONTROL}[aria-invalid=true]`) ?? find(`[data-part] ${CONTROL}`))?.focus();
    else find(`[data-part=${target}] ${CONTROL}`)?.focus();
  }, [wish]);

  return { canvas, panel, yaml, focus: (target) => setWish({ target }) };
}
