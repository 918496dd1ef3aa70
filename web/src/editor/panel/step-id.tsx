import { TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { usePending } from "../../forms/fields/pending.ts";
import { idOf, stepsOf } from "../draft/paths.ts";
import { refusalOfId } from "../draft/rename.ts";
import { useEditing } from "../editor-context.ts";

/** The step is renamed when the field is left, as an id passes through other steps' ids while it is typed. */
export function StepId({ index }: { index: number }): ReactNode {
  const { definition, problems, readOnly, commands } = useEditing();
  const id = idOf(stepsOf(definition)[index]) ?? "";
  const path = `steps[${index}].id`;
  const pending = usePending<string>(path);
  const [typed, setTyped] = useState<string>();
  const type = (text: string): void => {
    const refusal = text.trim() === id ? undefined : refusalOfId(definition, index, text.trim());
    setTyped(refusal ? undefined : text);
    if (refusal) pending.hold(text, refusal);
    else pending.release();
  };
  const commit = (): void => {
    if (typed !== undefined && typed.trim() !== id) commands.rename(index, typed.trim());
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
      value={pending.typed ?? typed ?? id}
      error={pending.message ?? problems.find((problem) => problem.path === path)?.message}
      onChange={({ target }) => type(target.value)}
      onBlur={commit}
      onKeyDown={({ key, ctrlKey, metaKey }) => (key === "Enter" || (key === "s" && (ctrlKey || metaKey))) && commit()}
    />
  );
}
