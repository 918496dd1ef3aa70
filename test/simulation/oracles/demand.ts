/** `broken` gives the message. It is a function because most checks pass, and they are very many. */
export function demand(holds, broken) {
  if (!holds) throw new Error(broken());
}
