import type { Command } from "commander";
import { collect, lazily, remote, reporting } from "./command-kinds.ts";

/** For a file that could be read in several ways. */
function withChoices(command: Command): Command {
  return command
    .optionsGroup("Reading a calendar's file:")
    .option("--encoding <name>", "as in windows-1252 or utf-16le (default: utf-8)")
    .option("--date-order <order>", "day-first or month-first, for dates such as 01/02/2027")
    .option("--column <heading>", "a column that holds days, by heading or number (repeatable)", collect)
    .option("--end-column <heading>", "the column that holds the last day of each range")
    .option("--rows <column=value>", "the rows to keep, as in country=DE (repeatable)", collect)
    .option("--observances", "count the observances in Google's calendars as days off")
    .optionsGroup("Options:");
}

export function addCalendarCommands(calendars: Command): void {
  remote(calendars, "list", "list the calendars").action(
    lazily(async () => (await import("./commands/calendars.ts")).listCalendars),
  );
  remote(calendars, "show <name>", "list a calendar's days").action(
    lazily(async () => (await import("./commands/calendars.ts")).showCalendar),
  );
  withChoices(reporting(calendars, "read <file>", "list the days in an ICS or CSV file, with no server")).action(
    lazily(async () => (await import("./commands/calendars.ts")).readCalendarOnly),
  );
  withChoices(
    remote(calendars, "import <name> <file>", "show the days in an ICS or CSV file, and save them as a calendar"),
  )
    .option("--add", "keep the days that the calendar has")
    .option("--yes", "change a calendar that exists, which is otherwise only shown")
    .option("--dry-run", "change nothing")
    .action(lazily(async () => (await import("./commands/calendars.ts")).importCalendar));
  remote(calendars, "delete <name>", "delete a calendar that no live version or active run needs").action(
    lazily(async () => (await import("./commands/calendars.ts")).deleteCalendar),
  );
}

export function withCalendars(parent: Command, usage: string, description: string): Command {
  return withChoices(
    reporting(parent, usage, description).option(
      "--calendar <name=file>",
      "a calendar that the automation names, as ICS or CSV (repeatable)",
      collect,
    ),
  );
}
