/**
 * Tells an attempt to stop, through whichever part of it is at work. Making an AbortController
 * for each would take longer than moving a run by a step.
 */
export class Signal {
  aborted = false;
  onabort: (() => void) | null = null;

  abort(): void {
    this.aborted = true;
    this.onabort?.();
  }
}
