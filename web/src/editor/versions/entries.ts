// Versions and revisions, as one kind of thing to list, compare and restore.
import { skipToken, type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { ActorView } from "../../../../src/contract/access.ts";
import type { RevisionView, VersionView } from "../../../../src/contract/automations.ts";
import type { PageQuery, PageView } from "../../../../src/contract/page.ts";
import type { Written } from "../../../../src/core/automation/written.ts";
import { api } from "../../api/client.ts";
import { keys } from "../../api/keys.ts";
import { writtenIn } from "../../automations/written.ts";

export type Kind = "version" | "revision";
export type Label = `${Kind} ${number}`;

export interface Entry extends Written {
  kind: Kind;
  number: number;
  label: Label;
  at: string;
  by: ActorView | null;
  isSetAside: boolean;
}

export async function listEntries(name: string, kind: Kind, query: PageQuery): Promise<PageView<Entry>> {
  const page = await (kind === "version" ? api.listVersions(name, query) : api.listRevisions(name, query));
  return { ...page, data: page.data.map(entryOf) };
}

/** Asks for it by itself, since the pages that are listed may end before it. With undefined, nothing is asked. */
export function useEntry(name: string, label: Label | undefined): UseQueryResult<Entry> {
  const [kind, digits] = label?.split(" ") ?? [];
  const read = async (number: number): Promise<Entry> =>
    entryOf(await (kind === "version" ? api.getVersion(name, number) : api.getRevision(name, number)));
  return useQuery({
    queryKey: [...keys.versions(name), label],
    queryFn: label ? () => read(Number(digits)) : skipToken,
  });
}

function entryOf(view: VersionView | RevisionView): Entry {
  const own =
    "version" in view
      ? { kind: "version" as const, number: view.version, at: view.published_at, by: view.published_by }
      : { kind: "revision" as const, number: view.revision, at: view.saved_at, by: view.saved_by };
  const isSetAside = "set_aside" in view && view.set_aside;
  return { ...own, label: `${own.kind} ${own.number}`, isSetAside, ...writtenIn(view) };
}
