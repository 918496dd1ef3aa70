// curl and wget share their style of options: `-sSm10`, `--max-time 10` and `--tries=3`.
import { quote } from "../core/wording.ts";
import { unsupported } from "./remarks.ts";

/** Each option as `long` or `long|s`, with blanks between them. */
export interface KnownOptions {
  switches: string;
  withValue: string;
}

export class Arguments {
  /** Under their long names, in the order given. A switch has an empty value. */
  readonly options: { name: string; value: string }[] = [];
  readonly operands: string[] = [];

  constructor(program: string, words: string[], known: KnownOptions) {
    const [switches, withValue] = [byFlag(known.switches), byFlag(known.withValue)];
    const rest = words.values();
    const take = (flag: string, attached: string | undefined): void => {
      const name = switches.get(flag) ?? withValue.get(flag);
      if (name === undefined) throw unsupported(`An http step has nothing like ${program}'s ${quote(flag)}.`);
      const value = switches.has(flag) ? "" : (attached ?? rest.next().value);
      if (value === undefined) throw unsupported(`${quote(flag)} has no value.`);
      this.options.push({ name, value });
    };
    for (const word of rest) {
      if (word === "--") this.operands.push(...rest);
      else if (word.startsWith("--")) {
        const [flag = "", attached] = word.split(/=(.*)/s);
        if (attached !== undefined && switches.has(flag)) throw unsupported(`${quote(flag)} takes no value here.`);
        take(flag, attached);
      } else if (/^-./.test(word)) {
        for (let at = 1; at < word.length; at++) {
          take(`-${word[at]}`, word.slice(at + 1) || undefined);
          if (withValue.has(`-${word[at]}`)) break;
        }
      } else this.operands.push(word);
    }
  }

  all(...names: string[]): string[] {
    return this.options.filter(({ name }) => names.includes(name)).map(({ value }) => value);
  }

  last(...names: string[]): string | undefined {
    return this.all(...names).at(-1);
  }

  has(...names: string[]): boolean {
    return this.last(...names) !== undefined;
  }

  number(...names: string[]): number | undefined {
    const value = this.last(...names);
    if (value === undefined) return undefined;
    if (/^\d{1,9}(\.\d+)?$/.test(value)) return Number(value);
    throw unsupported(`The value of --${names[0]} is not a number.`);
  }
}

function byFlag(options: string): Map<string, string> {
  const flags = new Map<string, string>();
  for (const [, long = "", short] of options.matchAll(/([^\s|]+)(?:\|(\S))?/g)) {
    flags.set(`--${long}`, long);
    if (short) flags.set(`-${short}`, long);
  }
  return flags;
}
