import type { Json, JsonObject } from "../../../src/core/json.ts";
import type { Problem } from "../../../src/core/problem.ts";

export interface FormProps {
  /** The whole draft. It may be unfinished or malformed. */
  definition: JsonObject;
  problems: Problem[];
  readOnly: boolean;
  /** The path starts at the draft's root, and undefined removes the field. Several calls in one event all apply. */
  onChange(path: (string | number)[], value: Json | undefined): void;
}
