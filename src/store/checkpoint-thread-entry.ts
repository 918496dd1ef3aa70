// A thread cannot load TypeScript, so the sources use the built file too. This file is as deep as the bundle's are.
export const CHECKPOINT_THREAD_ENTRY = new URL("../../dist/store/sqlite/checkpoint-thread.js", import.meta.url);
