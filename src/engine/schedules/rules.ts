import { createRequire } from "node:module";
import { ZONE_DATA_VERSION } from "../../core/time/zone.ts";

/** Names the zone data and the holidays that this node plans with. */
export const RULES_VERSION = `${ZONE_DATA_VERSION} ${createRequire(import.meta.url)("date-holidays/package.json").version}`;
