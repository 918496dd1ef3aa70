import type { Command } from "commander";
import { lazily, remote } from "./command-kinds.ts";
export function addSubjectCommands(subjects: Command): void {
  remote(subjects, "show <subject>", "show a subject's events, what it was sent, and what is planned")
    .addHelpText("after", "\nWith --json it exports all of that, with each run and its steps.")
    .action(lazily(async () => (await import("./commands/subjects.ts")).showSubject));
  remote(subjects, "erase <subject>", "cancel a subject's runs, and remove all that is stored about it")
    .option("-y, --yes", "do not ask first")
    .action(lazily(async () => (await import("./commands/subjects.ts")).eraseSubject));
}
