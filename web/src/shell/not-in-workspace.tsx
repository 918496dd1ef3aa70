import { Button, Group } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useLocation } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { type BelfryClient, createClient } from "../../../src/client/client.ts";
import { listWords } from "../../../src/core/wording.ts";
import { useMembership, workspaceLabel } from "../session/session.ts";
import { workspaceAddress } from "../session/workspace-choice.ts";
import { LoadingState } from "../ui/states.tsx";
import { NotFound } from "./failure-pages.tsx";

interface Props {
  what: "run" | "automation";
  /** Fails where the client's workspace does not have it. */
  find(client: BelfryClient): Promise<unknown>;
  /** Shown if none of the person's workspaces has it. */
  children: ReactNode;
}

/** An address names no workspace, so a colleague's link may mean another than the one that is open. */
export function NotInWorkspace({ what, find, children }: Props): ReactNode {
  const { workspace, workspaces } = useMembership();
  const { pathname } = useLocation();
  const { data: homes } = useQuery({
    queryKey: ["elsewhere", pathname],
    queryFn: async () => {
      const others = workspaces.filter(({ id }) => id !== workspace.id);
      const answers = await Promise.allSettled(
        others.map(({ id }) => find(createClient({ url: window.location.origin, workspace: String(id) }))),
      );
      return others
        .filter((_, index) => answers[index]?.status === "fulfilled")
        .map((home) => ({ id: home.id, name: workspaceLabel(home, workspaces) }));
    },
  });
  if (homes === undefined) return <LoadingState />;
  if (homes.length === 0) return <NotFound title={`There is no such ${what}`}>{children}</NotFound>;
  const links = (
    <Group justify="center" gap="xs">
      {homes.map(({ id, name }) => (
        <Button key={id} component="a" href={workspaceAddress(id, pathname)}>
          Open it in {name}
        </Button>
      ))}
    </Group>
  );
  return (
    <NotFound title={`This ${what} is in another workspace`} action={links}>
      You are in {workspaceLabel(workspace, workspaces)}, and it is in {listWords(homes.map(({ name }) => name))}.
    </NotFound>
  );
}
