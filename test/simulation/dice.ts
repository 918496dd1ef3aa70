/** Seeded chance (sfc32). Each purpose has a stream of its own, so that a change to one leaves the others alone. */
export class Dice {
  #state;

  constructor(seed, stream) {
    this.#state = Int32Array.of(0x9e3779b9, seed, stream, 1);
    for (let round = 0; round < 15; round++) this.fraction();
  }

  /** From 0 up to 1. */
  fraction = () => {
    const state = this.#state;
    const sum = state[0] + state[1] + state[3]++;
    state[0] = state[1] ^ (state[1] >>> 9);
    state[1] = state[2] + (state[2] << 3);
    state[2] = ((state[2] << 21) | (state[2] >>> 11)) + sum;
    return (sum >>> 0) / 2 ** 32;
  };

  chance(probability) {
    return this.fraction() < probability;
  }

  /** Both ends included. */
  between(low, high) {
    return low + Math.floor(this.fraction() * (high - low + 1));
  }

  pick(items) {
    return items[this.between(0, items.length - 1)];
  }

  /** One of the names, each as often as its weight says. */
  weighted(weights) {
    const entries = Object.entries(weights);
    let left = this.fraction() * entries.reduce((sum, [, weight]) => sum + weight, 0);
    for (const [name, weight] of entries) {
      left -= weight;
      if (left < 0) return name;
    }
    return undefined;
  }

  /** Makes some choices rare and others common for a whole seed, so that unlikely ones meet. */
  skewed(weights, factors) {
    return Object.fromEntries(Object.entries(weights).map(([name, weight]) => [name, weight * this.pick(factors)]));
  }

  /** The fields or none, for spreading. */
  maybe(probability, fields) {
    return this.chance(probability) ? fields : {};
  }
}
