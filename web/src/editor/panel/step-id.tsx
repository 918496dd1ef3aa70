import { TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { idOf, stepsOf } from "../draft/paths.ts";
import { refusalOfId } from "../draft/rename.ts";
import { useEditing } from "../editor-context.ts";

/** The step is renamed when the field is left, as an id passes through other steps' ids while it is typed. */
export function StepId({ index }: { index: number }): ReactNode {
  const { definition, problems, readOnly, commands } = useEditing();
  const id = idOf(stepsOf(definition)[index]) ?? "";
  const path = `steps[${index}].id`;
  const [typed, setTyped] = useState<string>();
  const wanted = typed?.trim() ?? id;
  const refusal = wanted === id ? undefined : refusalOfId(definition, index, wanted);
  const commit = (): void => {
    if (refusal) return;
    if (wanted !== id) commands.rename(index, wanted);
    setTyped(undefined);
  };
  return (
    <TextInput
      label="Step id"
      wrapperProps={{ "data-field": path }}
      description="Paths and expressions that name this step follow a new id."
      inputWrapperOrder={["label", "input", "error", "description"]}
      spellCheck={false}
      autoComplete="off"
      readOnly={readOnly}
      value={typed ?? id}
      error={refusal ?? problems.find((problem) => problem.path === path)?.message}
      onChange={({ target }) => setTyped(target.value)}
      onBlur={commit}
      onKeyDown={({ key, ctrlKey, metaKey }) => (key === "Enter" || (key === "s" && (ctrlKey || metaKey))) && commit()}
    />
  );
}
