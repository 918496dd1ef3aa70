const KIB = 1024;
const MIB = 1024 * KIB;

/** Every limit on input. docs/limits.md lists the same figures. */
export const LIMITS = {
  automationBytes: MIB,
  steps: 500,
  entries: 10_000,
  automationsPerPublish: 1000,
  publishBytes: 16 * MIB,
  dataBytes: 256 * KIB,
  depth: 64,
  keyCharacters: 255,
  eventsPerBatch: 1000,
  eventBatchBytes: 16 * MIB,
  eventsPerEmit: 10_000,
  eventTypes: 50,
  chainDepth: 10,
  rate: 1_000_000,
  stepValueCharacters: MIB,
  responseBytes: MIB,
  redirects: 5,
  attempts: 100,
  interruptions: 10,
  pollsKept: 20,
  pollsPreviewed: 100,
  recipients: 100,
  smsCharacters: 1600,
  derivedValuesMasked: 50,
  secretCharacters: 16_384,
  variableCharacters: 8192,
  resourcesOfAKind: 500,
  expressionCharacters: 10_000,
  patternCharacters: 1000,
  workPerStep: 1_000_000,
  workPerRun: 10_000_000,
  occurrences: 10_000,
  exceptedDates: 1000,
  exceptedSources: 10,
  calendarDays: 10_000,
  dayNameCharacters: 200,
  calendarFileBytes: 4 * MIB,
  calendarYearsAhead: 10,
  calendarRepeats: 100_000,
  crontabEntries: 1000,
  commandCharacters: 10_000,
  requestItems: 600_000,
  requestFields: 150_000,
  periods: 100,
  problems: 1000,
  pageSize: 1000,
  pageBytes: 8 * MIB,
  seriesPoints: 3000,
  requestsWaiting: 5000,
  eventsWaiting: 50_000,
  bodyBytesHeld: 64 * MIB,
} as const;

export function formatBytes(bytes: number): string {
  return bytes >= MIB ? `${bytes / MIB} MiB` : `${bytes / KIB} KiB`;
}

/** `toLocaleString` would load the runtime's locale data, which slows every command's start and takes megabytes. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}
