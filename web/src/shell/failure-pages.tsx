import { Button } from "@mantine/core";
import { IconAlertTriangle, IconMapQuestion } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { explainFailure } from "../api/failures.ts";
import { ButtonLink } from "../ui/link.tsx";
import { usePageTitle } from "../ui/page.tsx";
import { EmptyState } from "../ui/states.tsx";

interface NotFoundProps {
  title?: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function NotFound({ title = "There is no such page", action, children }: NotFoundProps): ReactNode {
  usePageTitle("Not found");
  const home = (
    <ButtonLink to="/automations" variant="default">
      Go to Automations
    </ButtonLink>
  );
  return (
    <EmptyState title={title} icon={IconMapQuestion} action={action ?? home}>
      {children ?? "Check the address for a typing mistake."}
    </EmptyState>
  );
}

/** For a fault in a page's own code, or code that could not be fetched. */
export function CrashPage({ error }: { error: unknown }): ReactNode {
  const reload = (
    <Button variant="default" onClick={() => window.location.reload()}>
      Reload the page
    </Button>
  );
  return (
    <div role="alert">
      <EmptyState title="This page could not be shown" icon={IconAlertTriangle} color="red" action={reload}>
        {explainFailure(error)}
      </EmptyState>
    </div>
  );
}
