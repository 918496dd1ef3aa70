const LONGEST_NAME = 60;

/** As much of a text as can be an automation's name, which may be nothing: "cafe-orders" for "Café orders". */
export function nameFrom(text: string): string {
  const plain = text
    .toLowerCase()
    .replaceAll("ß", "ss")
    .normalize("NFKD")
    .replace(/[\p{M}'’]/gu, "");
  const name = (plain.match(/[a-z\d]+/g) ?? []).join("-");
  return name.length > LONGEST_NAME ? name.slice(0, LONGEST_NAME + 1).replace(/-[^-]*$|.$/, "") : name;
}
