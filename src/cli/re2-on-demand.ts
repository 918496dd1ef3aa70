// Stands in for `re2js` in the bundled command line: the library is slow to load, and few automations have a pattern.
import { createRequire } from "node:module";
import type * as re2js from "re2js";

export const RE2JS = {
  compile(source: string): re2js.RE2JS {
    const library: typeof re2js = createRequire(import.meta.url)("re2js");
    return library.RE2JS.compile(source);
  },
};
