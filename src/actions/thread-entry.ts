// A thread cannot load TypeScript, so the sources use the built file too. This file is as deep as the bundle's are.
export const THREAD_ENTRY = new URL("../../dist/actions/thread/main.js", import.meta.url);
