import type { OptOuts } from "./opt-outs.ts";
import { type Caller, itemsOf, PAGE_SIZE } from "./schedule-calls.ts";

export function optOutsBy(call: Caller): OptOuts {
  return {
    set: async (topic, address, { signal } = {}) =>
      void (await call((client) => client.setOptOut(topic, address), signal)),
    delete: (topic, address, { signal } = {}) => call((client) => client.deleteOptOut(topic, address), signal),
    // An empty filter would count as none, and find somebody else's.
    has: async (topic, address, { signal } = {}) =>
      (await call((client) => client.listOptOuts(topic, { address: address || " " }), signal)).data.length > 0,
    list: (topic, { signal } = {}) =>
      itemsOf(call, (client, cursor) => client.listOptOuts(topic, { limit: PAGE_SIZE, cursor }), signal),
  };
}
