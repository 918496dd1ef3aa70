// A crontab's `NAME=value` lines. Each holds for the jobs below it.
import { InvalidValue } from "../core/problem.ts";
import { findZone, type Zone } from "../core/time/zone.ts";
import { quote } from "../core/wording.ts";
import type { Warn } from "./remarks.ts";

interface Setting {
  name: string;
  value: string;
  line: number;
}

/** These only shape the shell or cron's mail, and there is neither. */
const WITHOUT_EFFECT = /^(SHELL|PATH|HOME|LOGNAME|USER|LANG|LANGUAGE|LC_\w+|MAILTO|MAILFROM|CONTENT_\w+)$/;

export class Settings {
  /** From CRON_TZ. */
  zone: Zone | undefined;
  delayMinutes = 0;
  /** Those that no imported command has read, and of which nothing else was said. */
  readonly unused = new Set<Setting>();
  readonly #byName = new Map<string, Setting>();

  /** Throws if the setting leaves the times of later jobs unknown. */
  set(setting: Setting, warn: Warn): void {
    const { name, value } = setting;
    this.#byName.set(name, setting);
    if (name === "CRON_TZ") this.#setZone(value, warn);
    else if (name === "RANDOM_DELAY") this.#setDelay(value);
    else if (name === "TZ") {
      warn("tz_ignored", "TZ sets the zone that commands see, and not that of schedules. CRON_TZ or --timezone does.");
    } else if (name === "MAILTO" && value !== "") {
      warn("no_mail", "No output is mailed. For mail about failures, publish an automation on belfry.run.failed.");
    } else if (/^(https?|all)_proxy$/i.test(name))
      warn("no_proxy", "Steps use the proxy in the server's environment, and not this one.");
    else if (!WITHOUT_EFFECT.test(name)) this.unused.add(setting);
  }

  read(name: string): string | undefined {
    const setting = this.#byName.get(name);
    if (setting) this.unused.delete(setting);
    return setting?.value;
  }

  #setZone(value: string, warn: Warn): void {
    this.zone = value === "" ? undefined : findZone(value);
    if (this.zone === undefined) return;
    const caveat = "Debian's and Ubuntu's cron ignore CRON_TZ: if the crontab ran there, remove this line.";
    warn("cron_tz", `The jobs below are in ${this.zone.name}, as with cronie. ${caveat}`);
  }

  #setDelay(value: string): void {
    if (!/^\d{0,4}$/.test(value)) {
      throw new InvalidValue("invalid_field", `RANDOM_DELAY is a number of minutes, as in 30, not ${quote(value)}.`);
    }
    this.delayMinutes = Number(value);
  }
}
