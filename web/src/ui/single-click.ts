import type { MouseEvent } from "react";

/**
 * For `onClickCapture`. By the second half of a double click the answer may have come, and the button under the
 * pointer may be another: Resume in place of Pause, or Done in place of Create.
 */
export function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail < 2) return;
  event.preventDefault();
  event.stopPropagation();
}
