// Sorts a crontab's lines into settings and jobs, and gives each job the comment above it.
import { holdsCredential } from "./credentials.ts";

export interface Job {
  kind: "job";
  line: number;
  /** Five fields, or a shorthand such as `@daily`. */
  when: string;
  /** The command, after the user's name in a system crontab. */
  rest: string;
  comment: string[];
}

export type Entry =
  | Job
  | { kind: "setting"; line: number; name: string; value: string }
  | { kind: "disabled" | "private_comment" | "unreadable"; line: number };

const SETTING = /^([A-Za-z_]\w*)\s*=(.*)$/s;
// cronie takes a leading "-" to keep a job out of its log.
const JOB = /^-?(@\S+|[\d*~]\S*(?:\s+\S+){4})\s+(\S.*)$/s;
const DISABLED_JOB =
  /^(?:@(?:reboot|yearly|annually|monthly|weekly|daily|midnight|hourly)|(?:[\d*~][\d*~,/-]*\s+){3}\S+\s+\S+)\s+\S/;
// The last line of the explanations that distributions put at the top.
const LEGEND = /^(?:m\s+h\s+dom\s|(?:\*\s+){5}(?:user-name\s+)?<?command)/i;

export function* readEntries(text: string): Generator<Entry> {
  let comment: string[] = [];
  for (const [index, written] of text.split(/\r\n?|\n/).entries()) {
    const [line, content] = [index + 1, written.trim()];
    const above = comment;
    comment = [];
    if (content.startsWith("#")) {
      const remark = withoutDecoration(content);
      const uncommented = content.replace(/^[#\s]+/, "");
      if (LEGEND.test(uncommented)) continue;
      if (DISABLED_JOB.test(uncommented)) yield { kind: "disabled", line };
      else {
        comment = above;
        if (holdsCredential(remark)) yield { kind: "private_comment", line };
        else if (remark !== "") comment.push(remark);
      }
    } else if (content !== "") yield readActiveLine(content, line, above);
  }
}

function readActiveLine(content: string, line: number, comment: string[]): Entry {
  const [, name, value = ""] = SETTING.exec(content) ?? [];
  if (name !== undefined) return { kind: "setting", line, name, value: value.trim().replace(/^(["'])(.*)\1$/s, "$2") };
  const [, when, rest = ""] = JOB.exec(content) ?? [];
  if (when === undefined) return { kind: "unreadable", line };
  return { kind: "job", line, when: when.split(/\s+/).join(" "), rest, comment };
}

/** As in `#### Backups ####`. */
function withoutDecoration(comment: string): string {
  const words = comment.replace(/^#+/, "").trim().split(/\s+/);
  const isText = (word: string): boolean => /[^#=*_-]/.test(word);
  return words.slice(words.findIndex(isText), words.findLastIndex(isText) + 1).join(" ");
}
