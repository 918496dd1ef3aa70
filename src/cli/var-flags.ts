import type { Vars } from "../core/run/variables.ts";
import { invalidField } from "../core/schema/readers.ts";
import { quote } from "../core/wording.ts";
import { readSetting } from "./setting.ts";

export interface VarFlags {
  var?: string[];
}

export function readVars(flags: VarFlags): Vars {
  return Object.fromEntries((flags.var ?? []).map((text) => readSetting({ origin: "--var", text }, readVar)));
}

function readVar(text: string): [string, string] {
  const sign = text.indexOf("=");
  if (sign < 1) throw invalidField(`${quote(text)} is not NAME=VALUE. Write it as in base_url=https://example.com`);
  return [text.slice(0, sign), text.slice(sign + 1)];
}
