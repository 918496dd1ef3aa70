// Copies a database's log into its file, beside the writer. It keeps nothing open between two messages.
import { parentPort } from "node:worker_threads";
import Database from "better-sqlite3";
import { checkpoint, flushFully } from "./durability.ts";

parentPort?.on("message", (path: string) => {
  const database = new Database(path, { fileMustExist: true });
  flushFully(database);
  checkpoint(database);
  database.close();
  parentPort?.postMessage(null);
});
