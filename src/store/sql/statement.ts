// Statements are built from tagged templates. A value in one becomes a parameter, and a fragment becomes part of the text.

export type Scalar = string | number | null;
export type List = readonly string[] | readonly number[];
export type Parameter = Scalar | List;
export type Dialect = "sqlite" | "postgres";

export interface Template {
  /** Stands for `strings` in the cache of texts. */
  key: object | string;
  strings: readonly string[];
  values: (Parameter | Fragment)[];
}

/** A statement, or any part of one. */
export type Fragment = Template | { sqlite: Fragment; postgres: Fragment };

export function sql(strings: TemplateStringsArray, ...values: (Parameter | Fragment)[]): Fragment {
  return { key: strings, strings, values };
}

/** Goes into the statement as it is, so it must never come from a user. Each different text is cached for good. */
export function raw(text: string | number): Fragment {
  return { key: `${text}`, strings: [`${text}`], values: [] };
}

export const EMPTY = sql``;
const COMMA = sql`, `;

export function join(parts: (Parameter | Fragment)[], separator: Fragment = COMMA): Fragment {
  const [first = EMPTY, ...rest] = parts;
  return rest.reduce<Fragment>((joined, part) => sql`${joined}${separator}${part}`, sql`${first}`);
}

export function unionAll(selects: Fragment[]): Fragment {
  return join(selects, sql` UNION ALL `);
}
