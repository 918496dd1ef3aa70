// Finding a holiday region by what people call it.
import { nearest } from "../wording.ts";

export interface NamedRegion {
  code: string;
  /** As `ownNames` gives them. */
  names: string[];
}

const OR = " / ";
/** Shorter text is more likely a code than a word of a name. */
const SHORTEST_WORD = 4;

/** The holiday data has only the local names of these. */
const ENGLISH_NAMES: Record<string, string> = {
  "BE-BRU": "Brussels",
  "BE-VLG": "Flanders",
  "BE-WAL": "Wallonia",
  "DE-BY": "Bavaria",
  "DE-HE": "Hesse",
  "DE-MV": "Mecklenburg-Western Pomerania",
  "DE-NI": "Lower Saxony",
  "DE-NW": "North Rhine-Westphalia",
  "DE-RP": "Rhineland-Palatinate",
  "DE-SN": "Saxony",
  "DE-ST": "Saxony-Anhalt",
  "DE-TH": "Thuringia",
  "ES-AN": "Andalusia",
  "IT-32": "South Tyrol",
};

/** As in "Germany, Bayern / Bavaria". */
export function withEnglishName(code: string, name: string): string {
  return code in ENGLISH_NAMES ? `${name}${OR}${ENGLISH_NAMES[code]}` : name;
}

/** The codes of the regions with that name, or else with those words in their name, or else with the nearest name. */
export function regionsCalled(text: string, regions: NamedRegion[]): string[] {
  const typed = plain(text);
  const called = (matches: (name: string) => boolean): string[] =>
    regions.filter(({ names }) => names.some(matches)).map(({ code }) => code);
  const exact = called((name) => name === typed);
  if (exact.length > 0) return exact;
  const words = ` ${typed} `;
  const partly = typed.length < SHORTEST_WORD ? [] : called((name) => ` ${name} `.includes(words));
  if (partly.length > 0) return partly;
  const near = nearest(
    typed,
    regions.flatMap(({ names }) => names),
  );
  return called((name) => name === near);
}

/** In plain letters, and without the places that the region lies in. */
export function ownNames(name: string): string[] {
  return (name.split(", ").at(-1) as string).split(OR).map(plain);
}

function plain(text: string): string {
  return text
    .normalize("NFD")
    .replace(/\p{Mark}/gu, "")
    .replace(/[\s_-]+/g, " ")
    .toLowerCase();
}
