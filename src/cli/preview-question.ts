import type { Question } from "./ask.ts";
import { readOptionalSource, readSources } from "./source-file.ts";
import type { VarFlags } from "./var-flags.ts";
import { readVars } from "./var-flags.ts";
export interface SupposingFlags extends VarFlags {
  at?: string;
  occurredAt?: string;
  data?: string;
  key?: string;
  subject?: string;
  events?: string;
  results?: string;
}

/** The first file is the automation, and the others are those that it calls. */
export async function readPreviewQuestion(
  files: string[],
  flags: SupposingFlags,
): Promise<Pick<Question<unknown>, "source" | "request" | "origins">> {
  const vars = readVars(flags);
  const [source, ...called] = await readSources(files);
  const data = await readOptionalSource(flags.data);
  const events = await readOptionalSource(flags.events);
  const results = await readOptionalSource(flags.results);
  return {
    source,
    request: {
      at: flags.at,
      occurred_at: flags.occurredAt,
      key: flags.key,
      subject: flags.subject,
      vars,
      data: data?.value,
      events: events?.value,
      results: results?.value,
      called: called.map(({ value }) => value),
    },
    origins: {
      at: "--at",
      occurred_at: "--occurred-at",
      key: "--key",
      subject: "--subject",
      vars: "--var",
      data,
      events,
      results,
      ...Object.fromEntries(called.map((each, index) => [`called[${index}]`, each])),
    },
  };
}
