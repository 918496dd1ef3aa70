const KIB = 1024;
const MIB = 1024 * KIB;

/** What the attempts of one node may have in memory. docs/limits.md lists the same figures. */
export const BUDGETS = {
  /** Requests, from when they go to the thread of actions until their attempts end. */
  requests: { capacity: 32 * MIB, exemptBytes: 32 * KIB },
  /** Answers as they come in. A socket reads 64 KiB at a time anyway. */
  reading: { capacity: 32 * MIB, exemptBytes: 64 * KIB },
  /** Answers from their parsing to their commit. Small, since each is in memory several times and takes the main thread's time. */
  result: { capacity: 4 * MIB, exemptBytes: 16 * KIB },
  /** Fetched attachments, from before they are read from the store until their mail is sent. */
  attachments: { capacity: 16 * MIB, exemptBytes: 32 * KIB },
} as const;

export interface Reservation {
  /** Missing if there was room at once. It also resolves when the reservation is released first. */
  granted?: Promise<void>;
  /** Gives the room back, or stops waiting for it. It may be called again. */
  release(): void;
}

/** Automations by their ids. Work that belongs to none shares the owner `undefined`. */
type Owner = number | undefined;

/**
 * Bounds the bytes that are in memory for one purpose. An owner gets room only while more is free than it holds, so
 * some is left for others. A grant may overshoot the capacity, so that smaller values cannot starve a large one.
 */
export class ByteBudget {
  readonly #exemptBytes: number;
  readonly #held = new Map<Owner, number>();
  /** Owners in the order of their turns, each with its grants to come, the oldest first. */
  readonly #waiting = new Map<Owner, Set<() => void>>();
  #free: number;

  /** Values up to `exemptBytes` never wait and are not counted: the number of attempts in flight bounds them. */
  constructor({ capacity, exemptBytes }: { capacity: number; exemptBytes: number }) {
    this.#free = capacity;
    this.#exemptBytes = exemptBytes;
  }

  /** Gives nothing for a value that is exempt. */
  reserve(owner: Owner, bytes: number): Reservation | undefined {
    if (bytes <= this.#exemptBytes) return undefined;
    let taken = 0;
    let wake: (() => void) | undefined;
    const grant = (): void => {
      taken = bytes;
      this.#add(owner, bytes);
      wake?.();
    };
    const release = (): void => {
      const line = this.#waiting.get(owner);
      if (line?.delete(grant) && line.size === 0) this.#waiting.delete(owner);
      this.#add(owner, -taken);
      taken = 0;
      wake?.();
      this.#grantInTurn();
    };
    if (this.#hasRoomFor(owner)) {
      grant();
      return { release };
    }
    this.#waiting.set(owner, (this.#waiting.get(owner) ?? new Set<() => void>()).add(grant));
    const granted = new Promise<void>((resolve) => {
      wake = resolve;
    });
    return { granted, release };
  }

  #hasRoomFor(owner: Owner): boolean {
    return this.#free > (this.#held.get(owner) ?? 0);
  }

  #add(owner: Owner, bytes: number): void {
    const held = (this.#held.get(owner) ?? 0) + bytes;
    if (held === 0) this.#held.delete(owner);
    else this.#held.set(owner, held);
    this.#free -= bytes;
  }

  /** An owner that was served goes to the end of the map, where this loop meets it again. */
  #grantInTurn(): void {
    for (const [owner, line] of this.#waiting) {
      if (!this.#hasRoomFor(owner)) continue;
      const grant = line.values().next().value as () => void;
      line.delete(grant);
      this.#waiting.delete(owner);
      if (line.size > 0) this.#waiting.set(owner, line);
      grant();
    }
  }
}
