// zod tries `new Function` when the first schema is made, which the content security policy reports as a violation.
import { config } from "zod/v4/core";

config({ jitless: true });
