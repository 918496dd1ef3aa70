// Besides the control characters: line separators, the byte order mark, and marks that reorder text.
const CONTROLS = /[\p{Cc}\u2028\u2029\ufeff\u202a-\u202e\u2066-\u2069]/gu;

/** Writes what a terminal or an editor would act on as `\u001b`, which JSON and YAML both read. */
export function escapeControls(line: string): string {
  return line.replace(CONTROLS, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
