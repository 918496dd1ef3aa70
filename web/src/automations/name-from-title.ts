const LONGEST_NAME = 60;

/** Suggests a name, as "cafe-orders" for "Café orders". It is empty if the title has no Latin letter or digit. */
export function nameFromTitle(title: string): string {
  const plain = title
    .toLowerCase()
    .replaceAll("ß", "ss")
    .normalize("NFKD")
    .replace(/[\p{M}'’]/gu, "");
  return plain
    .replace(/[^a-z0-9]+/g, "-")
    .slice(0, LONGEST_NAME)
    .replace(/^-|-$/g, "");
}
