export function toColumn(value: object | null): string | null {
  return value === null ? null : JSON.stringify(value);
}

export function fromColumn<Value>(text: string | null): Value | null {
  return text === null ? null : (JSON.parse(text) as Value);
}
