import { useWindowEvent } from "@mantine/hooks";

export type KeyAction = "save" | "preview" | "undo" | "redo" | "help";

/** The shortcuts that work on the whole page, unless a dialog is open. */
export function useEditorKeys(act: (action: KeyAction) => void): void {
  useWindowEvent("keydown", (event) => {
    const target = event.target instanceof Element ? event.target : document.body;
    const action = event.defaultPrevented || target.closest("[role=dialog]") ? undefined : actionOf(event, target);
    if (action === undefined) return;
    event.preventDefault();
    act(action);
  });
}

function actionOf({ key, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent, target: Element): KeyAction | undefined {
  const isTyping = target.matches("input:not([type=radio], [type=checkbox]), textarea, [contenteditable=true]");
  if (altKey || !(ctrlKey || metaKey)) return key === "?" && !isTyping ? "help" : undefined;
  const letter = key.toLowerCase();
  if (letter === "s") return "save";
  if (letter === "enter") return "preview";
  // Within a field, the browser undoes what was typed there.
  if (isTyping) return undefined;
  if (letter === "z") return shiftKey ? "redo" : "undo";
  return letter === "y" ? "redo" : undefined;
}
