import { Alert } from "@mantine/core";
import { IconPlugConnected } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { ConnectionView } from "../../../../src/contract/connections.ts";
import { api } from "../../api/client.ts";
import { keys } from "../../api/keys.ts";
import { Time } from "../../time/time.tsx";
import { type Column, Remark } from "../../ui/data-table.tsx";
import { NamedList } from "../named-list.tsx";
import { ConnectButton, useReturnFromConnecting } from "./connect-button.tsx";
import { CONNECTION_LABELS, ConnectionForm } from "./connection-form.tsx";
import { TestButton } from "./test-button.tsx";

const COLUMNS: Column<ConnectionView>[] = [
  {
    title: "Connection",
    width: "24%",
    cell: ({ name, type }) => (
      <>
        <b>{name}</b>
        <Remark>{CONNECTION_LABELS[type]}</Remark>
      </>
    ),
  },
  {
    title: "Address",
    cell: (connection) => (
      <>
        {connection.type === "http" ? connection.base_url : `From ${connection.from}`}
        <Remark>
          {connection.type === "smtp" ? connection.url : connection.type !== "http" && connection.base_url}
        </Remark>
        <Trouble connection={connection} />
      </>
    ),
  },
];

function Trouble({ connection }: { connection: ConnectionView }): ReactNode {
  const { status, error, held_until } = connection;
  if (status === "ready")
    return (
      held_until && (
        <Remark>
          Its server has asked for a pause, until <Time at={held_until} />.
        </Remark>
      )
    );
  const fix = hasConnectButton(connection) ? "connects it" : "corrects and saves it";
  return (
    <Alert color={status === "failed" ? "red" : "yellow"} py={4} mt={4}>
      {error?.message} Runs wait until an admin {fix}.
    </Alert>
  );
}

function hasConnectButton(connection: ConnectionView): boolean {
  return "auth" in connection && connection.auth?.type === "oauth2" && connection.auth.authorize_url !== null;
}

export function ConnectionsPage(): ReactNode {
  useReturnFromConnecting();
  return (
    <NamedList
      noun="connection"
      title="Connections"
      description="What email, SMS and HTTP steps send through."
      icon={IconPlugConnected}
      whenEmpty="Add a mail server, a Twilio or Bird account, or an API. The examples expect a mail server called “mail”."
      whenDeleted="Its credentials cannot be brought back. A connection that a live version or an active run needs is not deleted."
      queryKey={keys.connections}
      list={(page) => api.listConnections(page)}
      remove={(name) => api.deleteConnection(name)}
      columns={COLUMNS}
      Form={ConnectionForm}
      action={(connection) => (
        <>
          {hasConnectButton(connection) && <ConnectButton connection={connection} />}
          {connection.status === "ready" && <TestButton connection={connection} />}
        </>
      )}
    />
  );
}
