import { createRequire } from "node:module";
import { ZONE_DATA_VERSION } from "../../core/time/zone.ts";
import { report } from "../output.ts";

export function version(json: boolean): void {
  const manifest: { version: string } = createRequire(import.meta.url)("../../../package.json");
  report({ json }, { version: manifest.version, zone_data: ZONE_DATA_VERSION }, () => [
    `belfry ${manifest.version} (time zone data ${ZONE_DATA_VERSION})`,
  ]);
}
