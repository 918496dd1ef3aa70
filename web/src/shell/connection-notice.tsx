import { Group, Loader } from "@mantine/core";
import { type ReactNode, useEffect } from "react";
import { isConnectionLost } from "../api/failures.ts";
import { queryClient } from "../api/query-client.ts";
import { useSession } from "../session/session.ts";

export function ConnectionNotice(): ReactNode {
  const isLost = isConnectionLost(useSession().error);
  return <div role="status">{isLost && <Reconnecting />}</div>;
}

function Reconnecting(): ReactNode {
  // It goes away when the server answers again, and then everything on the page is out of date.
  useEffect(() => () => void queryClient.invalidateQueries(), []);
  return (
    <Group justify="center" gap="xs" wrap="nowrap" px="md" py={6} bg="yellow.2" c="black">
      <Loader size={14} color="yellow.9" />
      <span>
        <b>The connection is lost.</b> Trying again. Keep this page open, and unsaved work stays.
      </span>
    </Group>
  );
}
