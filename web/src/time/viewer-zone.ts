import { findZone, type Zone } from "../../../src/core/time/zone.ts";

/** The browser gives the name only. The rules are the product's own, which the server follows too. */
export const viewerZone: Zone = zoneOrUtc(Intl.DateTimeFormat().resolvedOptions().timeZone);

function zoneOrUtc(name: string): Zone {
  try {
    return findZone(name);
  } catch {
    return findZone("UTC");
  }
}
