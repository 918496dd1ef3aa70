import { StoreUnavailable } from "../../src/store/store.ts";

/** Passes every call on to an open store. A test may replace its methods or close it, and the store stays as it is. */
export function borrow(store) {
  let isClosed = false;
  const forwarding = (target) => {
    const prototype = Object.getPrototypeOf(target);
    const view = Object.assign(Object.create(prototype), target);
    for (const name of prototype === Object.prototype ? [] : Object.getOwnPropertyNames(prototype).slice(1))
      view[name] = (...args) =>
        isClosed ? Promise.reject(new StoreUnavailable("The store is closed.")) : target[name](...args);
    return view;
  };
  const eachOf = (tables) => Object.fromEntries(Object.entries(tables).map(([name, each]) => [name, forwarding(each)]));
  return Object.assign(forwarding(store), {
    read: { ...eachOf(store.read), access: eachOf(store.read.access) },
    async close() {
      isClosed = true;
    },
  });
}
