/** As on a real machine, timers count elapsed time, and setting the clock does not move them. */
export class SimulatedClock {
  #elapsed = 0;
  #offset;
  #timers = new Set();

  constructor(start) {
    this.#offset = start;
  }

  now = () => this.#elapsed + this.#offset;

  setTimer = (ms, fire) => {
    const timer = { at: this.#elapsed + ms, fire };
    this.#timers.add(timer);
    return () => this.#timers.delete(timer);
  };

  /** Lets time pass, stopping at every timer. */
  async runTo(instant, settle) {
    const end = instant - this.#offset;
    await settle();
    do {
      this.#elapsed = Math.max(this.#elapsed, Math.min(end, ...[...this.#timers].map(({ at }) => at)));
      this.#fireDue();
      await settle();
    } while (this.#elapsed < end);
  }

  /** As when a machine wakes from sleep: every timer on the way fires late. */
  skipTo(instant) {
    this.#elapsed = instant - this.#offset;
    this.#fireDue();
  }

  setTo(instant) {
    this.#offset = instant - this.#elapsed;
  }

  #fireDue() {
    for (const timer of [...this.#timers]) {
      if (timer.at <= this.#elapsed && this.#timers.delete(timer)) timer.fire();
    }
  }
}
