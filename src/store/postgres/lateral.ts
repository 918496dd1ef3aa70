// Many SELECTs as one statement: their values are a table, and LATERAL runs the SELECT for each row of it.
import { type Form, fillIn } from "../sql/compiler.ts";
import type { List, Parameter, Scalar } from "../sql/statement.ts";
import { type ArrayParameter, arrayParameter, typeOf } from "./array-parameter.ts";

/** The column after each query's own. It has the index of the query that gave the row. */
export const QUERY_INDEX = "query_index";

export function lateralOf(queries: { form: Form; values: Parameter[] }[]): { text: string; values: unknown[] } {
  const byForm = new Map<Form, Parameter[][]>();
  for (const [index, { form, values }] of queries.entries()) {
    const rows = byForm.get(form) ?? [];
    rows.push([...values, index]);
    byForm.set(form, rows);
  }
  const values: unknown[] = [];
  const selects = Array.from(byForm, ([form, rows]) => selectFor(form, rows, (value) => `$${values.push(value)}`));
  return { text: selects.join(" UNION ALL "), values };
}

/** Leaves out the rows that come after `bytes` of these columns. Sizes are known without reading the values. */
export function boundedTo(bytes: number, large: string[], lateral: string): string {
  const size = large.map((column) => `coalesce(octet_length("${column}"), 0)`).join(" + ");
  return `
    SELECT * FROM (
      SELECT *, sum(${size}) OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS earlier_bytes
      FROM (${lateral}) AS found
    ) AS sized WHERE earlier_bytes IS NULL OR earlier_bytes < ${bytes}`;
}

/** Each row has one query's values, and then its index. */
function selectFor({ pieces }: Form, rows: Parameter[][], bind: (value: unknown) => string): string {
  const arrays = new Map<string, string>();
  const addColumn = (name: string, column: Scalar[]): string => {
    const { type, bytes } = arrayParameter(column) as ArrayParameter;
    arrays.set(name, `${bind(bytes)}::${type}[]`);
    return `given.${name}`;
  };
  const select = fillIn(pieces, (index) => {
    const column = rows.map((row) => row[index] ?? null);
    const hasLists = column.some(Array.isArray);
    const type = typeOf(hasLists ? column.flat() : (column as Scalar[]));
    // The planner can make use of a value that all share, above all of a limit.
    if (type === undefined || column.every((value) => value === column[0]))
      return bind(column[0]) + (type === undefined ? "" : `::${type}${hasLists ? "[]" : ""}`);
    if (!hasLists) return addColumn(`value_${index}`, column as Scalar[]);
    // An array cannot hold lists of different lengths, so each goes as its text.
    return `${addColumn(`value_${index}`, (column as List[]).map(listText))}::${type}[]`;
  });
  const index = addColumn(
    QUERY_INDEX,
    rows.map((row) => row.at(-1) as number),
  );
  return `
    SELECT found.*, ${index} FROM unnest(${[...arrays.values()]}) AS given (${[...arrays.keys()]})
    CROSS JOIN LATERAL (${select}) AS found`;
}

export function listText(list: List): string {
  return `{${list.map((item) => `"${String(item).replace(/["\\]/g, "\\$&")}"`)}}`;
}
