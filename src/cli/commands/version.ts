import { ZONE_DATA_VERSION } from "../../core/time/zone.ts";
import { VERSION } from "../../server/version.ts";
import { report } from "../output.ts";

export function version(json: boolean): void {
  report({ json }, { version: VERSION, zone_data: ZONE_DATA_VERSION }, () => [
    `belfry ${VERSION} (time zone data ${ZONE_DATA_VERSION})`,
  ]);
}
