import { shippedSchema } from "../new-files.ts";
import { printJson } from "../output.ts";

export async function schema(): Promise<void> {
  printJson(JSON.parse(shippedSchema()));
}
