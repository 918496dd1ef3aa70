// The commands and their flags. A command's code is imported only when it runs, so that each starts quickly.

import { Command, Option } from "commander";
import { DEFAULT_DATA_DIR, DEFAULT_PORT } from "../server/data-files.ts";
import { LOG_LEVELS } from "../server/settings.ts";
import { addCalendarCommands, withCalendars } from "./calendar-commands.ts";
import { collect, lazily, local, paged, remote, reporting, withSupposingFlags } from "./command-kinds.ts";
import { addDraftCommands } from "./draft-commands.ts";
import { addEventCommands, addSourceCommands } from "./event-commands.ts";
import { toTerminal } from "./output.ts";
import { addRunCommands } from "./run-commands.ts";
import { addScheduleCommands } from "./schedule-commands.ts";
import { addSubjectCommands } from "./subject-commands.ts";
import { addTopicCommands } from "./topic-commands.ts";

export function buildProgram(): Command {
  const program = new Command("belfry")
    .description("Runs automations at the right time, once.")
    .option("-V, --version", "show the versions of Belfry and of its time zone data")
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(toTerminal(text.split("\n").slice(0, -1), false)) })
    .showHelpAfterError("Add --help to see the usage.");
  addFileCommands(program.commandsGroup("On a file, with no server:"));
  addServe(program.commandsGroup("The server:"));
  addDataCommands(program.commandsGroup("On a server's SQLite database:"));
  addAutomationCommands(program.commandsGroup("Against a server:"));
  addScheduleCommands(program);
  addDraftCommands(
    program.command("drafts").description("list, compare or restore revisions; publish or discard a draft"),
  );
  addRunCommands(
    program.command("runs").description("list, show, export, cancel, retry, wake, upgrade or delete runs"),
  );
  addEventCommands(program);
  addSubjectCommands(program.command("subjects").description("show or erase all that is about one person"));
  addSourceCommands(program.command("sources").description("manage webhook sources, and see their posts"));
  addSecretCommands(program.command("secrets").description("list, set or delete secrets, or change their key"));
  addVariableCommands(program.command("vars").description("list, set or delete variables"));
  addConnectionCommands(
    program.command("connections").description("list, set, test or delete mail, SMS and HTTP connections"),
  );
  addCalendarCommands(program.command("calendars").description("list, show, import or delete calendars"));
  addTopicCommands(program.command("topics").description("manage the topics of messages, and their opt-outs"));
  addAccessCommands(program.commandsGroup("Access, against a server:"));
  return program.commandsGroup("Help:").helpCommand(true);
}

function addFileCommands(program: Command): void {
  reporting(program, "init", "write a commented example to start from")
    .argument("[file]", "where to write it", "automations/hello.yaml")
    .action(lazily(async () => (await import("./commands/init.ts")).init));
  withCalendars(program, "check <path...>", "find every problem that publishing files or folders would report").action(
    lazily(async () => (await import("./commands/check.ts")).check),
  );
  withCalendars(program, "next [file]", "list a schedule's next occurrences")
    .option("--cron <expression>", 'in place of a file, as in "0 9 * * 1-5"')
    .option("--timezone <zone>", "the zone of --cron, as in Europe/Berlin")
    .option("--after <instant>", "as in 2027-03-28T09:00Z (default: now)")
    .option("--count <n>", "how many (default: 5)")
    .action(lazily(async () => (await import("./commands/next.ts")).next));
  withSupposingFlags(
    withCalendars(
      program,
      "preview <files...>",
      "take one run of the first file, which may call the others, to its end on a simulated clock",
    ),
  ).action(lazily(async () => (await import("./commands/preview.ts")).preview));
  withCalendars(program, "forecast <file>", "show what becomes of each tick in a period")
    .requiredOption("--from <instant>", "when the automation is published")
    .requiredOption("--to <instant>", "the end of the period, which it leaves out")
    .option("--run-time <duration>", "how long each run takes (default: as in a preview)")
    .option("--var <name=value>", "a value for vars.NAME (repeatable)", collect)
    .option("--outage <from/to>", "a period in which the server is down (repeatable)", collect)
    .option("--pause <from/to>", "a period in which the automation is paused (repeatable)", collect)
    .action(lazily(async () => (await import("./commands/forecast.ts")).forecast));
  const importing = program.command("import").description("turn a crontab into automation files");
  reporting(importing, "crontab <file>", "write a file for each job of a crontab (- for standard input)")
    .option("--timezone <zone>", "the zone of the machine that ran it, for jobs without CRON_TZ")
    .option("--encoding <name>", "as in latin1 or utf-16le (default: utf-8)")
    .option("--out <folder>", "where the files go", "automations")
    .option("--system", "a user's name stands before each command (default for /etc/crontab and cron.d)")
    .option("--show-secrets", "print the credentials that were kept out of the files")
    .option("--dry-run", "report, and write nothing")
    .action(lazily(async () => (await import("./commands/import-crontab.ts")).importFromCrontab));
  reporting(program, "schema", "print the JSON Schema of automation files").action(
    lazily(async () => (await import("./commands/schema.ts")).schema),
  );
}

function addServe(program: Command): void {
  program
    .command("serve")
    .description("run the server")
    .option("--port <port>", `0 takes any free port (default: ${DEFAULT_PORT})`)
    .option("--host <address>", "the address to listen on (default: 127.0.0.1)")
    .option("--data-dir <directory>", `where everything is stored (default: ${DEFAULT_DATA_DIR})`)
    .option("--allow-host <host[:port]>", "let actions call this private host (repeatable)", collect)
    .option("--public-url <url>", "where people reach it through a proxy, as in https://belfry.example.com")
    .option("--trust-proxy <address[/bits]>", "believe this proxy's X-Forwarded headers (repeatable)", collect)
    .option("--demo", "publish a few automations that call nothing outside")
    .option("--retention <duration>", "how long finished runs, events and ticks are kept (default: 30d)")
    .option("--log-level <level>", `${LOG_LEVELS.join(", ")} (default: info)`)
    .option("--forget-secrets", "after losing the secret key: delete what the present key cannot decrypt")
    .option("--database-url <url>", "use this PostgreSQL database, which any number of nodes may share")
    .addHelpText(
      "after",
      "\nEach flag but --forget-secrets is also a variable, as in BELFRY_DATA_DIR.\nBELFRY_API_KEY sets the API key, and BELFRY_SECRET_KEY the key that encrypts secrets.\nBELFRY_OLD_SECRET_KEY holds the former one while that key is changed.\nBELFRY_OIDC_ISSUER, BELFRY_OIDC_CLIENT_ID and BELFRY_OIDC_CLIENT_SECRET set up single sign-on.\nBELFRY_PASSWORDS=off then turns passwords off.",
    )
    .action(lazily(async () => (await import("./commands/serve.ts")).serve));
}

function addDataCommands(program: Command): void {
  local(program, "backup <file>", "copy the database to a file, while the server runs or not")
    .option("--force", "replace the file if it exists")
    .action(lazily(async () => (await import("./commands/backup.ts")).backup));
  local(program, "restore <file>", "put a backup in place, with the server stopped")
    .option("--force", "replace the database if there is one")
    .action(lazily(async () => (await import("./commands/backup.ts")).restore));
  local(program, "move", "move everything to PostgreSQL, with the server stopped")
    .option("--database-url <url>", "an empty PostgreSQL database (or BELFRY_DATABASE_URL)")
    .addOption(new Option("--undo", "let the SQLite database start again, as it was before").conflicts("databaseUrl"))
    .action(lazily(async () => (await import("./commands/move.ts")).move));
}

function addAutomationCommands(program: Command): void {
  remote(program, "publish <path...>", "publish all of the files and folders, or nothing")
    .option("--owner <name>", "mark them as this deploy's, as in acme/shop")
    .option("--prune", "retire the owner's automations that are not among them")
    .option("--take-over", "take them from another owner; without --owner, they then have none")
    .option("--upgrade-runs", "then move their active runs from older versions to the live one")
    .option("--dry-run", "show the difference from what is live, and change nothing")
    .action(lazily(async () => (await import("./commands/publish.ts")).publish));
  withSupposingFlags(remote(program, "test-step <files...>", "send one action of the first file for real"))
    .requiredOption("--step <id>", "the action to send; those before it are supposed, as in a preview")
    .action(lazily(async () => (await import("./commands/test-step.ts")).testStep));
  remote(program, "list", "list the automations").action(lazily(async () => (await import("./commands/list.ts")).list));
  remote(program, "export <name>", "print the live version as YAML")
    .addOption(new Option("--draft", "print the draft instead").conflicts("versionNumber"))
    .addOption(
      new Option("--revision <n>", "print this revision of the draft instead").conflicts(["draft", "versionNumber"]),
    )
    .option("--version-number <n>", "print this version instead")
    .action(lazily(async () => (await import("./commands/export.ts")).exportAutomation));
  paged(program, "versions <name>", "list the published versions").action(
    lazily(async () => (await import("./commands/versions.ts")).versions),
  );
  remote(program, "pause <name>", "start no new runs").action(
    lazily(async () => (await import("./commands/pause.ts")).pause),
  );
  remote(program, "resume <name>", "start runs again, from now on").action(
    lazily(async () => (await import("./commands/resume.ts")).resume),
  );
  remote(program, "delete <name>", "delete an automation")
    .option("--cancel-runs", "cancel its active runs, which otherwise prevent this")
    .action(lazily(async () => (await import("./commands/delete.ts")).deleteAutomation));
  remote(program, "start <name>", "start a run by hand")
    .option("--data <file>", "the trigger's data, or - for standard input")
    .option("--key <key>", "what the run is about, such as an order's id")
    .option("--subject <subject>", "whom the run is about, such as a customer's id")
    .option("--scheduled-at <instant>", "the occurrence to redo (default: now)")
    .option("--idempotency-key <text>", "a repeat with the same text starts no second run")
    .action(lazily(async () => (await import("./commands/start.ts")).start));
  remote(program, "metrics <name>", "count an automation's runs")
    .option("--from <instant>", "(default: a day before --to)")
    .option("--to <instant>", "(default: now)")
    .option("--interval <duration>", "the length of one row, a multiple of 15m")
    .action(lazily(async () => (await import("./commands/metrics.ts")).metrics));
}

function addAccessCommands(program: Command): void {
  const keys = program.command("keys").description("list, create or revoke API keys");
  paged(keys, "list", "list the workspace's keys").action(
    lazily(async () => (await import("./commands/keys.ts")).listKeys),
  );
  remote(keys, "create <name>", "create a key, and show it once")
    .requiredOption("--role <role>", "viewer, operator, editor, admin or sender")
    .option("--expires-at <instant>", "when it stops working, as in 2028-01-01T00:00Z (default: never)")
    .option("--expires-in <duration>", "the same, counted from now, as in 90d")
    .action(lazily(async () => (await import("./commands/keys.ts")).createKey));
  remote(keys, "revoke <id>", "stop a key at once").action(
    lazily(async () => (await import("./commands/keys.ts")).revokeKey),
  );

  const members = program.command("members").description("list or remove members, or change their roles");
  paged(members, "list", "list the workspace's members").action(
    lazily(async () => (await import("./commands/members.ts")).listMembers),
  );
  remote(members, "set-role <email> <role>", "make a member a viewer, operator, editor or admin").action(
    lazily(async () => (await import("./commands/members.ts")).setRole),
  );
  remote(members, "remove <email>", "remove a member").action(
    lazily(async () => (await import("./commands/members.ts")).removeMember),
  );

  const groups = program.command("groups").description("give roles to the groups of single sign-on");
  paged(groups, "list", "list the groups that have a role").action(
    lazily(async () => (await import("./commands/groups.ts")).listGroups),
  );
  remote(groups, "set <name> <role>", "make a group's people viewers, operators, editors or admins").action(
    lazily(async () => (await import("./commands/groups.ts")).setGroup),
  );
  remote(groups, "delete <name>", "take a group's role away").action(
    lazily(async () => (await import("./commands/groups.ts")).deleteGroup),
  );

  const invitations = program.command("invitations").description("list, create or revoke invitations");
  paged(invitations, "list", "list the open invitations").action(
    lazily(async () => (await import("./commands/invitations.ts")).listInvitations),
  );
  remote(invitations, "create <email>", "print a link that lets a person join")
    .requiredOption("--role <role>", "viewer, operator, editor or admin")
    .option("--expires-in <duration>", "up to 30d (default: 7d)")
    .action(lazily(async () => (await import("./commands/invitations.ts")).createInvitation));
  remote(invitations, "revoke <id>", "stop an invitation's link").action(
    lazily(async () => (await import("./commands/invitations.ts")).revokeInvitation),
  );

  const workspaces = program.command("workspaces").description("create, rename or delete a workspace");
  remote(workspaces, "create <name>", "create a workspace, and show its first key once").action(
    lazily(async () => (await import("./commands/workspaces.ts")).createWorkspace),
  );
  remote(workspaces, "rename <name>", "rename the key's workspace").action(
    lazily(async () => (await import("./commands/workspaces.ts")).renameWorkspace),
  );

  remote(workspaces, "delete <name>", "delete the key's workspace with all that is in it, given its name").action(
    lazily(async () => (await import("./commands/workspaces.ts")).deleteWorkspace),
  );
  remote(program, "reset-password <email>", "print a link that sets a new password").action(
    lazily(async () => (await import("./commands/reset-password.ts")).resetPassword),
  );
  paged(program, "audit", "show who changed what").action(
    lazily(async () => (await import("./commands/audit.ts")).audit),
  );
}

function addSecretCommands(secrets: Command): void {
  remote(secrets, "list", "list the names of the secrets").action(
    lazily(async () => (await import("./commands/secrets.ts")).listSecrets),
  );
  remote(secrets, "set <name> [value]", "add or replace a secret, read from standard input unless it is given")
    .option("--file <file>", "read the value from this file")
    .action(lazily(async () => (await import("./commands/secrets.ts")).setSecret));
  remote(secrets, "delete <name>", "delete a secret that no live version or active run needs").action(
    lazily(async () => (await import("./commands/secrets.ts")).deleteSecret),
  );
  remote(secrets, "rekey", "encrypt everything anew, once every node has the new and the old secret key").action(
    lazily(async () => (await import("./commands/secrets.ts")).rekey),
  );
}

function addVariableCommands(vars: Command): void {
  remote(vars, "list", "list the variables").action(
    lazily(async () => (await import("./commands/vars.ts")).listVariables),
  );
  remote(vars, "set <name> [value]", "add or replace a variable, read from standard input unless it is given")
    .option("--file <file>", "read the value from this file")
    .action(lazily(async () => (await import("./commands/vars.ts")).setVariable));
  remote(vars, "delete <name>", "delete a variable").action(
    lazily(async () => (await import("./commands/vars.ts")).deleteVariable),
  );
}

function addConnectionCommands(connections: Command): void {
  remote(connections, "list", "list the connections").action(
    lazily(async () => (await import("./commands/connections.ts")).listConnections),
  );
  remote(connections, "set <name> <file>", "add or change a connection, from YAML or JSON (- for standard input)")
    .addHelpText("after", "\nAs in: { type: smtp, url: smtp://mail.example.com:587, from: desk@example.com }")
    .action(lazily(async () => (await import("./commands/connections.ts")).setConnection));
  remote(
    connections,
    "test <name> <to>",
    "send a test message to an email address or a phone number, or GET a path",
  ).action(lazily(async () => (await import("./commands/connections.ts")).testConnection));
  remote(connections, "delete <name>", "delete a connection that no live version or active run needs").action(
    lazily(async () => (await import("./commands/connections.ts")).deleteConnection),
  );
}
