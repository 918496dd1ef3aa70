/** The simulation's time. `passed` only ever grows, and the clock that the nodes read can be set apart from it. */
export class Timeline {
  passed = 0;
  #offset;
  #timers = new Set();

  constructor(start) {
    this.#offset = start;
  }

  now = () => this.passed + this.#offset;

  /** A node's timer fires only while that node is awake. One without a node is an alarm of the world. */
  after(ms, fire, node) {
    const timer = { at: this.passed + ms, fire, node };
    this.#timers.add(timer);
    return () => this.#timers.delete(timer);
  }

  dropTimersOf(node) {
    for (const timer of this.#timers) if (timer.node === node) this.#timers.delete(timer);
  }

  jump(ms) {
    this.#offset += ms;
  }

  get msToNextAlarm() {
    return this.#earliest(({ node }) => node === undefined) - this.passed;
  }

  /** Idle time passes without the nodes' timers, which would only poll through it. */
  skip(ms) {
    this.passed += ms;
    for (const timer of this.#timers) if (timer.node) timer.at += ms;
  }

  /** Goes to the next timer, and fires all that are due then. */
  step() {
    const canFire = ({ node }) => node === undefined || node.isAwake;
    this.passed = Math.max(this.passed, this.#earliest(canFire));
    for (const timer of [...this.#timers]) {
      if (timer.at <= this.passed && canFire(timer) && this.#timers.delete(timer)) timer.fire();
    }
  }

  #earliest(counts) {
    let at = Number.POSITIVE_INFINITY;
    for (const timer of this.#timers) if (timer.at < at && counts(timer)) at = timer.at;
    return at;
  }
}
