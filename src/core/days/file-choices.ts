// What a user can say about a calendar's file that could be read in several ways, and how a refusal asks for it.
import { quote, shorten } from "../wording.ts";

export const DATE_ORDERS = ["day-first", "month-first"] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** Stands for every value of a column, as in "country=*". */
export const ALL_ROWS = "*";

/** A column is named by its heading or by its number. */
export interface Choices {
  encoding?: string | undefined;
  date_order?: DateOrder | undefined;
  /** Those that hold the days. */
  column?: string[] | undefined;
  /** The one that holds the last day of each range. */
  end_column?: string | undefined;
  /** The rows to keep, each as in "country=DE". */
  rows?: string[] | undefined;
  observances?: boolean | undefined;
  /** Whether they are for several files, so that each passes over the columns that it lacks. */
  isShared?: boolean | undefined;
}

export const ASKED_OPTIONS = ["encoding", "date_order", "column", "rows", "observances"] as const;

export interface Question {
  /** The choice that answers it. */
  option: (typeof ASKED_OPTIONS)[number];
  /** For `rows`: the column in which they differ. */
  column?: string | undefined;
  values: string[];
}

/** Writes a choice as the caller would give it: as a flag, or in a query. */
export type Spelling = (option: keyof Choices, value?: string) => string;

export function howToAnswer({ option, column, values }: Question, spell: Spelling): string {
  const [first = "", second = ""] = values;
  switch (option) {
    case "encoding":
      return `Or name its encoding: ${spell(option, first)} for Excel's plain CSV, or ${spell(option, second)}.`;
    case "date_order":
      return `Say which with ${spell(option, first)} or ${spell(option, second)}.`;
    case "column": {
      const range = values.length > 1 ? ` For ranges, add ${spell("end_column", second)}.` : "";
      return `Choose with ${spell(option, first)}, once for each column of days.${range}`;
    }
    case "rows": {
      const [one, all] = [values.find(Boolean) ?? "", ALL_ROWS].map((value) => spell(option, `${column}=${value}`));
      return `Choose with ${one}, once for each value, or take them all with ${all}.`;
    }
    case "observances":
      return `To keep observances, add ${spell(option)}.`;
  }
}

const VALUES_NAMED = 8;

export function listValues(values: string[]): string {
  const named = values.slice(0, VALUES_NAMED).map((value) => quote(shorten(value, 40)));
  return named.join(", ") + (values.length > named.length ? ` and ${values.length - named.length} more` : "");
}
