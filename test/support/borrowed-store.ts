import { StoreUnavailable } from "../../src/store/store.ts";

/** Passes every call on to an open store. A test may replace its methods or close it, and the store stays as it is. */
export function borrow(store) {
  let isClosed = false;
  const forwarding = (target) => {
    const view = Object.assign(Object.create(Object.getPrototypeOf(target)), target);
    for (const name of methodsOf(target))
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

/** Those of its class and of the classes above that. */
export function methodsOf(object): string[] {
  const prototype = Object.getPrototypeOf(object);
  if (prototype === Object.prototype) return [];
  return [...new Set([...Object.getOwnPropertyNames(prototype).slice(1), ...methodsOf(prototype)])];
}
