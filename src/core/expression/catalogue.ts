// The functions that the editor offers, and whose right use an error shows.

export interface CatalogueEntry {
  name: string;
  topic: "List" | "Number" | "Text" | "Time";
  /** A call in which `subject` stands for the value that it works on. */
  usage: string;
  subject: string;
  /** It is written after its subject and a dot. */
  isMethod: boolean;
  purpose: string;
}

function entries(topic: CatalogueEntry["topic"], subject: string, purposes: Record<string, string>): CatalogueEntry[] {
  return Object.entries(purposes).map(([usage, purpose]) => {
    const name = /(\w+)\(/.exec(usage)?.[1] as string;
    return { name, topic, usage, subject, isMethod: usage.startsWith(`${subject}.`), purpose };
  });
}

export const CATALOGUE: CatalogueEntry[] = [
  ...entries("List", "list", {
    "size(list)": "Count the items",
    "list.filter(x, x.total > 0)": "Keep some items",
    "list.map(x, x.id)": "Take a value from each item",
    "list.group_by(x, x.id)": "Group the items",
    "list.sort_by(x, x.id)": "Sort the items",
    "list.reverse()": "Reverse the order",
    "list.distinct()": "Drop duplicates",
    "list.flatten()": "Make one list of several",
    "list.slice(0, 10)": "Take a part",
    "list.sum()": "Add up",
    "list.min()": "Smallest or earliest",
    "list.max()": "Largest or latest",
    'list.join(", ")': "Join into text",
  }),
  ...entries("Number", "number", {
    "round(number, 2)": "Round",
    "floor(number)": "Round down",
    "ceil(number)": "Round up",
    "abs(number)": "Drop the sign",
    "format_number(number, 2)": "Write a number",
    'format_money(number, "EUR")': "Write an amount of money",
  }),
  ...entries("Text", "text", {
    'text.replace("old", "new")': "Replace",
    "text.upper()": "Upper case",
    "text.lower()": "Lower case",
    "url_encode(text)": "Encode for a link",
    "parse_json(text)": "Read JSON",
    "sha256(text)": "Hash",
    "hmac_sha256(secrets.KEY, text)": "Sign",
    'phone(text, "US")': "Add a country code",
    'link("order.confirmed", {"ok": true}, text)': "Make a link that sends an event",
  }),
  ...entries("Time", "time", {
    'add_calendar(time, "1 month", "UTC")': "Add days or months",
    'start_of(time, "day", "UTC")': "Start of a day, week, month or year",
    'format_time(time, "UTC", "d MMMM yyyy HH:mm")': "Write a date",
  }),
  ...entries("Time", "text", {
    "timestamp(text)": "Read a timestamp",
    'local_time(text, "UTC")': "Read a date without an offset",
  }),
  ...entries("Time", "number", {
    "from_unix(number)": "Read Unix seconds",
    "from_unix_ms(number)": "Read Unix milliseconds",
  }),
];

export function catalogued(name: string): CatalogueEntry | undefined {
  return CATALOGUE.find((entry) => entry.name === name);
}
