import cldr from "cldr-core/supplemental/windowsZones.json" with { type: "json" };

/** CLDR's mark on the zone that a name stands for when the country is not known. */
const WORLD = "001";

/** The IANA zone for a name such as "W. Europe Standard Time". CLDR keeps a renamed zone's first name. */
export function zoneForWindowsName(name: string): string | undefined {
  const wanted = name.trim().toLowerCase();
  return cldr.supplemental.windowsZones.mapTimezones.find(
    ({ mapZone }) => mapZone._territory === WORLD && mapZone._other.toLowerCase() === wanted,
  )?.mapZone._type;
}
