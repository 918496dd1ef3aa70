// What `import ... from "belfry"` gives. Every name here is a promise.
export { Belfry } from "./belfry.ts";
export { BelfryError } from "./error.ts";
export { forecast, preview } from "./foresight.ts";
export type {
  Automation,
  Backfill,
  Erasure,
  Forecast,
  OptOut,
  Preview,
  Problem,
  Publication,
  Receipt,
  Run,
  RunStatus,
  RunSummary,
  Schedule,
  ScheduleFields,
  Settings,
  Step,
  Subject,
  Trigger,
  Upcoming,
} from "./shapes.ts";
