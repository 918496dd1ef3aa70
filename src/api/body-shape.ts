import { formatCount, LIMITS } from "../core/limits.ts";
import { refuseAt } from "../core/problem.ts";

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_FIELDS, CLOSE_FIELDS] = Buffer.from('"\\,[]{}');

/**
 * Refuses JSON that no route could take, before parsing it costs seconds and a gigabyte, or later code its stack.
 * Exact limits are checked with each field.
 */
export function assertModestShape(bytes: Buffer): void {
  const outer: number[] = [];
  let room = Number.POSITIVE_INFINITY;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) {
      for (at++; at < bytes.length && bytes[at] !== QUOTE; at++) if (bytes[at] === BACKSLASH) at++;
    } else if (byte === OPEN_LIST || byte === OPEN_FIELDS) {
      if (outer.push(room) > 2 * LIMITS.depth) {
        refuseAt([], "too_deep", `The body is nested more than ${LIMITS.depth} levels deep. Flatten it.`);
      }
      room = byte === OPEN_LIST ? LIMITS.requestItems : LIMITS.requestFields;
    } else if (byte === CLOSE_LIST || byte === CLOSE_FIELDS) room = outer.pop() ?? room;
    else if (byte === COMMA && --room === 0) {
      const [items, fields] = [LIMITS.requestItems, LIMITS.requestFields].map(formatCount);
      refuseAt([], "too_large", `The body has over ${items} items in a list, or ${fields} fields in a set. Split it.`);
    }
  }
}
