import type { Command } from "commander";
import { collect, lazily, remote, reporting } from "./command-kinds.ts";

const DATE_ORDER = [
  "--date-order <order>",
  "day-first or month-first, for a calendar's dates such as 01/02/2027",
] as const;

export function addCalendarCommands(calendars: Command): void {
  remote(calendars, "list", "list the calendars").action(
    lazily(async () => (await import("./commands/calendars.ts")).listCalendars),
  );
  remote(calendars, "show <name>", "list a calendar's days").action(
    lazily(async () => (await import("./commands/calendars.ts")).showCalendar),
  );
  reporting(calendars, "read <file>", "list the days in an ICS or CSV file, with no server")
    .option(...DATE_ORDER)
    .action(lazily(async () => (await import("./commands/calendars.ts")).readCalendarOnly));
  remote(calendars, "import <name> <file>", "show the days in an ICS or CSV file, and save them as a calendar")
    .option(...DATE_ORDER)
    .option("--add", "keep the days that the calendar has")
    .option("--yes", "change a calendar that exists, which is otherwise only shown")
    .option("--dry-run", "change nothing")
    .action(lazily(async () => (await import("./commands/calendars.ts")).importCalendar));
  remote(calendars, "delete <name>", "delete a calendar that no live version uses").action(
    lazily(async () => (await import("./commands/calendars.ts")).deleteCalendar),
  );
}

export function withCalendars(parent: Command, usage: string, description: string): Command {
  return reporting(parent, usage, description)
    .option("--calendar <name=file>", "a calendar that the automation names, as ICS or CSV (repeatable)", collect)
    .option(...DATE_ORDER);
}
