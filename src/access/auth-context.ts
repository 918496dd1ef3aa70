import {
  getCurrentAuthContextAsyncLocalStorage,
  getCurrentDBAdapterAsyncLocalStorage,
  getRequestStateAsyncLocalStorage,
} from "@better-auth/core/context";

// The storages belong to the process, so the count does too.
let callsUnderWay = 0;

/**
 * For every call into better-auth. Up to Node 22, its AsyncLocalStorages would otherwise stay on after
 * their first use, and put a hook on each promise of the engine.
 */
export async function withAuthContext<Result>(call: () => Promise<Result>): Promise<Result> {
  callsUnderWay++;
  try {
    return await call();
  } finally {
    const storages = await Promise.all([
      getCurrentAuthContextAsyncLocalStorage(),
      getCurrentDBAdapterAsyncLocalStorage(),
      getRequestStateAsyncLocalStorage(),
    ]);
    if (--callsUnderWay === 0) for (const storage of storages) storage.disable();
  }
}
