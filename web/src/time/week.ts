import { WEEKDAYS } from "../../../src/core/time/calendar.ts";

export const MONDAY_FIRST = [...WEEKDAYS.slice(1), ...WEEKDAYS.slice(0, 1)];

/** How far each arrow key moves in a grid of weeks. */
export const DAYS_BY_KEY: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -7, ArrowDown: 7 };
