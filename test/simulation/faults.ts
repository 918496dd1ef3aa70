import { DAY, HOUR, MINUTE, SECOND } from "../../src/core/time/units.ts";
import { StoreUnavailable } from "../../src/store/store.ts";

const AT_ANY_MOMENT = { crash: 2, stop: 1, freeze: 3, refusal: 2, jumpAhead: 2, jumpBack: 2, yearsAhead: 1 };
const AT_A_COMMIT = { crashBefore: 2, crashAfter: 2, failBefore: 1, failAfter: 1, freezeAfter: 2 };

/** Each seed leaves out some kinds of fault, so that the others meet more often. */
export class Faults {
  areOver = false;
  #world;
  #dice;
  #atAnyMoment;
  #atACommit;
  #commitChance;
  /** The kind of fault that has set the clock back, if one has. */
  #setBackBy;

  constructor(world, dice) {
    this.#world = world;
    this.#dice = dice;
    this.#atAnyMoment = dice.skewed(AT_ANY_MOMENT, [0, 1, 1, 4]);
    this.#atACommit = dice.skewed(AT_A_COMMIT, [0, 1, 1, 4]);
    this.#commitChance = dice.pick([0.01, 0.03, 0.06]);
  }

  strike(node = this.#dice.pick(this.#world.serving)) {
    const kind = this.#dice.weighted(this.#atAnyMoment);
    if (this.areOver || kind === undefined || !node?.isServing) return;
    if ((kind === "jumpBack" || kind === "yearsAhead") && !this.#maySetBack(kind)) return;
    this.#world.note(kind);
    if (kind === "crash") this.#crash(node);
    else if (kind === "stop") this.#stop(node);
    else if (kind === "freeze") this.#freeze(node);
    else if (kind === "refusal") this.#refuseWrites();
    else if (kind === "yearsAhead") this.#goYearsAhead();
    else this.#jump(kind === "jumpAhead" ? 1 : -1);
  }

  duringAction(node) {
    if (this.#dice.chance(0.15)) this.#world.timeline.after(this.#dice.pick([0, 20, SECOND]), () => this.strike(node));
  }

  /** Others can change what the node has just read. */
  beforeWrite(node) {
    if (this.areOver || !this.#dice.chance(this.#commitChance / 3)) return;
    this.#world.note("freezeBefore");
    this.#freeze(node);
  }

  /** `failAfter` is a connection that breaks during the commit: the caller hears of a failure, yet all is stored. */
  atCommit(node) {
    const strikes = !this.areOver && node.isAwake && this.#dice.chance(this.#commitChance);
    return strikes ? this.#dice.weighted(this.#atACommit) : undefined;
  }

  afterCommit(node, kind) {
    if (kind === undefined) return;
    this.#world.note(kind);
    if (kind === "freezeAfter") this.#freeze(node);
    if (kind === "crashBefore" || kind === "crashAfter") this.#crash(node);
    if (kind === "freezeAfter" || kind === "crashAfter") return;
    this.#world.disturb();
    throw new StoreUnavailable("The commit failed.");
  }

  #crash(node) {
    if (node.isDead) return;
    const world = this.#world;
    const dice = this.#dice;
    node.kill();
    world.disturb(node);
    // While an old node is alone, work stays due, and no time can be skipped.
    const longestMs = world.nodes.some(({ isOld, isDead }) => isOld && !isDead) ? 0 : 3 * world.pace.periodMs;
    const downMs = dice.pick([0, dice.between(0, 2 * MINUTE), dice.between(0, longestMs)]);
    world.timeline.after(downMs, () => world.replace(node));
  }

  #stop(node) {
    node.isStopping = true;
    this.#world.disturb(node);
    void node.engine.stop().then(() => this.#crash(node));
  }

  #freeze(node) {
    const dice = this.#dice;
    node.freeze(dice.pick([dice.between(1, 2 * SECOND), dice.between(10 * SECOND, 16 * SECOND)]));
    this.#world.disturb(node);
  }

  #refuseWrites() {
    const { database, timeline } = this.#world;
    if (database.isRefusing) return;
    const set = (isRefusing) => {
      database.refuseWrites(isRefusing);
      this.#world.disturb();
    };
    set(true);
    timeline.after(this.#dice.pick([500, 3 * SECOND, 13 * SECOND]), () => set(false));
  }

  /** Once retention has removed a tick, nothing can tell that it has had its turn. So no jump leads back to such a time. */
  #maySetBack(kind) {
    if (this.#setBackBy !== undefined) return kind === "jumpBack" && this.#setBackBy === kind;
    this.#setBackBy = kind;
    return true;
  }

  #goYearsAhead() {
    const { timeline, pace } = this.#world;
    const ms = this.#dice.between(365 * DAY, 3650 * DAY);
    this.#setClock(ms);
    timeline.after(this.#dice.pick([300, 5 * SECOND, this.#dice.between(0, 3 * pace.periodMs)]), () => {
      this.#world.note("clock corrected");
      this.#setClock(-ms);
    });
  }

  #jump(direction) {
    const { periodMs } = this.#world.pace;
    const longestMs = direction > 0 ? 4 * periodMs : Math.min(3 * periodMs, 2 * DAY);
    const ms = this.#dice.between(1, this.#dice.pick([2 * SECOND, Math.min(HOUR, longestMs), longestMs]));
    this.#setClock(direction * ms);
  }

  #setClock(ms) {
    this.#world.tell("clockJumps", ms);
    this.#world.timeline.jump(ms);
    this.#world.disturb();
  }
}
