import { readSetting } from "./setting.ts";

/** The decoder is loaded only if it is needed, since its tables would slow every command's start. */
export async function readEncodingFlag(text: string | undefined): Promise<string | undefined> {
  if (text === undefined) return undefined;
  return readSetting({ origin: "--encoding", text }, (await import("../core/encoding.ts")).readEncoding);
}
